#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "batch/record/record.hpp"
#include "src/formats/json.hpp"
#include "src/formats/known_boards.hpp"

namespace e2lab {

/// Named values, in order: one line of JSON or CSV.
class Fields {
 public:
  /// Null is `nullptr`, NaN or `missing`.
  template <class Value>
  Fields& add(const char* name, const Value& value) {
    values_[name] = value;
    if constexpr (std::is_integral_v<Value> && std::is_signed_v<Value>) {
      if (value == missing) values_[name] = nullptr;
    }
    return *this;
  }
  /// Every column of a run, and its board.
  Fields& add_run(const Record& record, const Puzzle& puzzle);
  /// What a polish has proved.
  Fields& add_proofs(const Record& record);
  /// The columns that tell runs apart.
  Fields& add_key(const Record& record);
  /// `board_edges` and `url`; for a puzzle with more colours than links, also `width`, `height`
  /// and the codes as `board`. `with_instance` gives any puzzle those, and itself as `puzzle`.
  Fields& add_board(const Puzzle& puzzle, const Board& board, bool with_instance = false);
  /// `nearest`, `distance`, `nearest_source` and `new`; the first three are null if there is none.
  Fields& add_nearest(const std::optional<KnownBoards::Nearest>& nearest);

  /// It leaves out the fields that only some rows have, where a CSV keeps their columns.
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string csv(bool header = false) const;

 private:
  Fields& add_letters(const Puzzle& puzzle, const Board& board);
  Fields& add_codes(const Puzzle& puzzle, const Board& board);
  /// The cells with pins, where no link tells them.
  Fields& add_pinned(const Puzzle& puzzle, const Board& board);

  JsonObject values_ = JsonObject::object();
};

/// Empty if the puzzle has more colours than the viewers can draw.
std::string link_if_any(const Puzzle& puzzle, const Board& board);
/// The link, or else the letters, or past their colours the pieces in rows.
std::string link_or_grid(const Puzzle& puzzle, const Board& board);
/// The regions that a polish has proved optimal, of which it names that many.
std::string proofs_text(const Record& record, std::size_t most);
/// The command that gives the board of a stored row again.
std::vector<std::string> replay_words(const std::string& path, std::uint64_t row);

}  // namespace e2lab
