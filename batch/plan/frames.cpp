#include "batch/plan/frames.hpp"

#include "batch/record/run_space.hpp"
#include "batch/store/boards.hpp"
#include "src/formats/board_list.hpp"
#include "src/formats/json.hpp"
#include "src/formats/resolve.hpp"
#include "src/util/error.hpp"

namespace e2lab {

void FrameList::add(const Board& frame) {
  for (const int cell : ring_) codes_.push_back(frame[cell]);
}

Board FrameList::operator[](int index) const {
  Board frame = pins_;
  for (std::size_t i = 0; i < ring_.size(); ++i) frame[ring_[i]] = codes_[index * ring_.size() + i];
  return frame;
}

FrameList read_frames(const std::string& path, const Puzzle& puzzle, const ReadOptions& options) {
  const Source source = boards_text(path);
  const std::vector<Line> lines = content_lines(source.text);
  if (lines.empty() || lines.size() > max_frames)
    refuse("{}: it must hold 1 to {} boards, one a line", source.name, max_frames);
  ReadOptions sized = options;
  sized.expected = puzzle.grid;
  FrameList frames(puzzle);
  const auto add = [&](const Source& board) {
    const PlacedBoard placed = place_board(read_document(board, sized), &puzzle, sized);
    frames.add(at_place(board.name, [&] { return frame_of(puzzle, placed.board); }));
  };
  // JSON and exported tables hold their boards in their own ways.
  if (is_json(source.text) || lines[0].text.find("board_edges,") != std::string_view::npos) {
    for (const Source& board : split_boards(source)) add(board);
    return frames;
  }
  for (const Line& line : lines)
    add({fmt::format("{}, line {}", source.name, line.number), std::string(line.text)});
  return frames;
}

Board SeededFrames::frame(std::int64_t seed, int index) {
  constexpr std::size_t seeds_to_keep = 64;
  auto found = by_seed_.find(seed);
  if (found == by_seed_.end()) {
    if (by_seed_.size() >= seeds_to_keep) by_seed_.clear();
    found = by_seed_
                .emplace(seed,
                         Found{FrameSearch(*puzzle_, Random(combine(seed, puzzle_->fingerprint()))),
                               FrameList(*puzzle_)})
                .first;
  }
  auto& [search, frames] = found->second;
  while (frames.size() <= index) frames.add(search.next());
  return frames[index];
}

}  // namespace e2lab
