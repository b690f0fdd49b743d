#include "batch/store/reader.hpp"

#include <fcntl.h>

#include <system_error>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double seconds_to_wait_for_opening = 5;

}  // namespace

bool is_foreign_journal(const Descriptor& file) {
  if (could_begin_journal(file.read(0, 4096))) return false;
  JournalCursor cursor(file, {}, file.size());
  Record first;
  cursor.next_run(first, 0);
  return cursor.position().offset == 0;
}

template <class Work>
auto StoreReader::explaining(const Work& work) const {
  return at_place(path_, [&] {
    try {
      return work();
    } catch (const HeldElsewhere& held) {
      refuse("{}", held.what());
    } catch (const hdf5::Error& error) {
      refuse("it is damaged ({})", error.what());
    } catch (const std::system_error& error) {
      if (error.code().value() == ESTALE)
        refuse("a grid on another host replaced it while it was being read; try again");
      refuse("{}", error.code().message());
    }
  });
}

StoreReader::StoreReader(std::string path, StoreOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  explaining([&] {
    when_released(path_, seconds_to_wait_for_opening, options_, [&] { open_files(); });
    state_ = {file_->id(), file_->rows()};
    catalog_ = file_->catalog();
    if (journal_) survey_journal();
    index_ = CatalogIndex(catalog_);
  });
}

void StoreReader::open_files() {
  // The journal first: if the writer ends in between, the file then holds all that it did.
  try {
    journal_.emplace(journal_path(path_), O_RDONLY | O_NONBLOCK);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory &&
        error.code() != std::errc::filename_too_long)
      refuse("cannot read its journal, {}: {}", journal_path(path_), error.code().message());
  }
  const Descriptor plain(path_, O_RDONLY | O_NONBLOCK);
  keep_writers_out(plain);
  if (plain.read(0, 4) != "\x89HDF") refuse("it is not an e2lab results file: it is not HDF5");
  try {
    file_.emplace(path_, hdf5::File::Mode::read);
  } catch (const hdf5::OpenElsewhere&) {
    throw HeldElsewhere(false);
  }
}

void StoreReader::survey_journal() {
  if (is_foreign_journal(*journal_))
    return options_.warn(
        fmt::format("{} is not a journal of e2lab's, and is ignored", journal_path(path_)));
  JournalCursor survey(*journal_, {}, journal_->size());
  survey.next_run(from_journal_, UINT64_MAX);
  if (const auto& header = survey.header();
      header && (header->file_id != state_.file_id || header->first_row > state_.published_rows)) {
    refuse(
        "the journal beside it belongs to another file; move the .journal file away, or put that "
        "file back");
  }
  state_.journal_end = survey.position();
  state_.journal_has_gaps = survey.has_gaps();
  if (survey.has_gaps() || survey.ends_in_damage()) {
    options_.warn(fmt::format(
        "{} is damaged in part. Its sound runs are read, and resuming does the others again",
        journal_path(path_)));
  }
  Catalog later = survey.catalog().value_or(Catalog{});
  state_.journal_is_old = survey.version() < format_version;
  (migration_ = file_->migration()).upgrade(later, survey.version());
  catalog_.absorb(later, "its journal");
  cursor_.emplace(*journal_, JournalPosition{}, state_.journal_end.offset);
}

void StoreReader::require_extensible() const {
  explaining([&] { file_->require_extensible(); });
}

Record* StoreReader::next_from_journal() {
  const bool gaps = state_.journal_has_gaps;
  while (cursor_ && cursor_->next_run(from_journal_, gaps ? 0 : state_.published_rows)) {
    migration_.upgrade(from_journal_);
    if (!gaps || (index_.has(from_journal_) && !seen_.contains(from_journal_.identity())))
      return &from_journal_;
  }
  return nullptr;
}

void StoreReader::skip(std::uint64_t rows) {
  if (rows >= state_.published_rows && !state_.journal_has_gaps) {
    rows -= state_.published_rows;
    file_.reset();
  }
  while (rows > 0 && next() != nullptr) --rows;
}

Record* StoreReader::next() {
  return explaining([&] {
    if (file_ && next_in_block_ == block_.size()) {
      file_->read(block_);
      next_in_block_ = 0;
      if (block_.empty()) file_.reset();
    }
    Record* record = file_ ? &block_[next_in_block_++] : next_from_journal();
    if (record == nullptr) return record;
    const std::string fault =
        index_.has(*record) ? fault_of(*record, index_.puzzle(*record)) : "is not in its catalog";
    if (!fault.empty()) refuse("it is damaged: the run of {} {}", record->describe(), fault);
    // Afresh, like the score, in case the row was edited.
    record->seal();
    if (state_.journal_has_gaps) seen_.insert(record->identity());
    return record;
  });
}

}  // namespace e2lab
