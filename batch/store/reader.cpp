#include "batch/store/reader.hpp"

#include <fcntl.h>

#include <algorithm>
#include <system_error>

#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {

template <class Work>
auto StoreReader::explaining(const Work& work) const {
  return at_place(path_, [&] {
    try {
      return work();
    } catch (const hdf5::Error& error) {
      refuse("it is damaged ({})", error.what());
    } catch (const std::system_error& error) {
      refuse("{}", error.code().message());
    }
  });
}

StoreReader::StoreReader(std::string path) : path_(std::move(path)) {
  explaining([&] { open(); });
}

void StoreReader::open() {
  // The journal first: if the writer ends in between, the file then holds all that it did.
  try {
    journal_.emplace(journal_path(path_), O_RDONLY);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
  }
  if (Descriptor(path_, O_RDONLY | O_NONBLOCK).read(0, 4) != "\x89HDF")
    refuse("it is not an e2lab results file: it is not HDF5");
  file_.emplace(path_, hdf5::File::Mode::read);
  file_id_ = file_->id();
  published_rows_ = file_->rows();
  catalog_ = file_->catalog();

  if (journal_) {
    JournalCursor survey(*journal_, {}, journal_->size());
    survey.next_run(from_journal_, UINT64_MAX);
    journal_end_ = survey.position();
    if (const auto& header = survey.header();
        header && (header->file_id != file_id_ || header->first_row > published_rows_)) {
      refuse(
          "the journal beside it belongs to another file; move the .journal file away, or put that "
          "file back");
    }
    if (const auto& later = survey.catalog()) catalog_.absorb(*later);
    cursor_.emplace(*journal_, JournalPosition{}, journal_end_.offset);
  }
  for (const PuzzleEntry& entry : catalog_.puzzles) puzzles_.emplace(entry.name, entry.puzzle());
  for (const VariantEntry& entry : catalog_.variants) variants_.emplace(entry.name, &entry);
}

const Record* StoreReader::next_unscored() {
  if (next_in_block_ < block_.size()) return &block_[next_in_block_++];
  return explaining([&]() -> const Record* {
    if (file_) {
      file_->read(block_);
      next_in_block_ = 1;
      if (!block_.empty()) return block_.data();
      file_.reset();
    }
    return cursor_ && cursor_->next_run(from_journal_, published_rows_) ? &from_journal_ : nullptr;
  });
}

const Record* StoreReader::next() {
  const Record* record = next_unscored();
  if (record != nullptr) check(*record);
  return record;
}

void StoreReader::check(const Record& record) const {
  const auto damaged = [&](std::string_view cause) {
    refuse("{}: it is damaged: the run of {} {}", path_, record.describe(), cause);
  };
  if (!puzzles_.contains(record.puzzle) || !variants_.contains(record.variant))
    damaged("is not in its catalog");
  const Puzzle& own = puzzle(record.puzzle);
  const Grid grid = own.grid;
  const auto fits = [&](const Board& board, int least) {
    return std::ssize(board) == grid.cells() && std::ranges::all_of(board, [&](Code code) {
             return code >= least && code < 4 * grid.cells();
           });
  };
  if (!fits(record.board, 0) || !(record.given.empty() || fits(record.given, no_piece)))
    damaged("has a board of another puzzle");
  const Edges edges = own.edges(record.board);
  if (score(grid, edges) != record.score)
    damaged(fmt::format("claims {}, but its board scores {}", record.score, score(grid, edges)));
  const auto& events = record.events;
  if (events.empty() || events.front().score < 0 || events.back().score != record.score ||
      !std::ranges::is_sorted(events, {}, &Event::score)) {
    damaged("has events that do not rise to its score");
  }
  const auto outside = [&](const RingResult& ring) {
    return ring.ring < 0 || ring.ring >= grid.rings();
  };
  if (std::ranges::any_of(record.rings, outside) ||
      (!record.rings.empty() && record.fits.size() != record.board.size()))
    damaged("has rings of another puzzle");
}

}  // namespace e2lab
