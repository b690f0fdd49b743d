#include "src/formats/link.hpp"

#include <algorithm>

#include "src/formats/letters.hpp"
#include "src/formats/official.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::string_view edges_key = "board_edges=";
constexpr auto nowhere = std::string_view::npos;

/// In lower case, and without all that wrapping, quoting or escaping puts in.
std::string squeezed(std::string_view text) {
  std::string left = lower_case(text);
  std::erase_if(left, [](char letter) { return letter <= ' ' || letter == '>' || letter == '\\'; });
  return left;
}

/// Whether a value takes in its last line. `before` is the value without that line.
bool takes_line(const PastedLink& link, std::string_view key, std::string_view before,
                std::string_view value) {
  if (key == "motifs_order") return std::ranges::count(motif_orders, value) > 0;
  if (key == "hints")
    return !value.ends_with('-') && std::ranges::all_of(split(value, "-"), [](auto hint) {
      return hint.size() > 2 && hint.find('.') == hint.size() - 2 && to_number<double>(hint);
    });
  if (key != "board_edges") return to_number<int>(value).value_or(max_side + 1) <= max_side;
  if (!is_letters(value)) return false;
  if (const Grid grid = link.grid(); grid != Grid{}) return std::ssize(before) / 4 < grid.cells();
  return !is_whole_board(before) && (value.size() >= before.size() + 16 || size_of_letters(value));
}

/// A text with its lines joined, which remembers where each began.
class UnwrappedText {
 public:
  explicit UnwrappedText(std::string_view wrapped) {
    std::string plain(wrapped);
    for (int times = 0; times < 3 && squeezed(plain).find("edges%") != nowhere; ++times)
      plain = percent_decoded(plain);
    std::erase(plain, '\\');
    for (std::string_view rest = plain; !rest.empty();) {
      const std::string_view line = take_line(rest);
      starts_.push_back(text_.size());
      text_ += trim(line.substr(std::min(line.find_first_not_of("> \t"), line.size())));
    }
    starts_.push_back(text_.size());
    lower_ = lower_case(text_);
  }

  std::vector<PastedLink> links(const ReadOptions& options) {
    std::vector<PastedLink> found;
    for (std::size_t edges = 0; (edges = lower_.find(edges_key, at_)) != nowhere;) {
      // The link begins with its word, or with the last address in that word.
      const std::string_view before = part(at_, edges);
      at_ += std::max(
          {before.find_last_of(" \t\"<>`") + 1, before.rfind("://") + 1, before.rfind("](") + 1});
      PastedLink link{line_of(edges)};
      while (at_ <= edges || has_parameter(at_)) take_parameter(link, edges);
      if (ends_a_label()) continue;
      found.push_back(std::move(link));
      warn_of_stray_line(options);
    }
    return found;
  }

 private:
  [[nodiscard]] std::string_view part(std::size_t from, std::size_t to) const {
    return std::string_view(lower_).substr(from, to - from);
  }
  [[nodiscard]] int line_of(std::size_t at) const {
    return static_cast<int>(std::ranges::upper_bound(starts_, at) - starts_.begin());
  }
  /// Whether `&key=` stands there.
  [[nodiscard]] bool has_parameter(std::size_t at) const {
    const std::string_view next = part(at, at + 40);
    const std::size_t end = next.find_first_not_of("&;#_0123456789abcdefghijklmnopqrstuvwxyz");
    return next.find_first_of("&;#") == 0 && end != nowhere && next[end] == '=';
  }

  void take_parameter(PastedLink& link, std::size_t edges) {
    const std::size_t first = lower_.find('=', at_) + 1;
    std::string key;
    for (const std::string_view known :
         {"puzzle", "puzzle_size", "board_w", "board_h", "board_edges", "hints", "motifs_order"}) {
      if (part(at_, first - 1).ends_with(known)) key = known;
    }
    // Prose and Markdown leave their punctuation on the last value.
    const auto value_to = [&](std::size_t end) {
      std::string_view value = part(first, std::min(at_, end));
      value = value.substr(0, value.find_first_of(key == "puzzle" ? "]" : ")]',*|\xE2"));
      return value.substr(0, value.find_last_not_of(".!:") + 1);
    };
    at_ = std::min(lower_.find_first_of("=&;#? \t\"<>`", first),
                   first <= edges ? edges : lower_.size());
    if (!has_parameter(at_) || lower_[at_ - 1] == '/') {
      // The last value ends with its line, unless further lines make it whole.
      constexpr int most_lines = 512;
      const int own = line_of(first - 1);
      int line = std::min(line_of(at_ - 1), own + most_lines);
      while (line > own &&
             !takes_line(link, key, value_to(starts_[line - 1]), value_to(starts_[line])))
        --line;
      at_ = first + value_to(starts_[line]).size();
    }
    // A name keeps its capitals, unless all of the link is in them.
    const std::string& cased = key == "puzzle" && text_[first - 2] == 'e' ? text_ : lower_;
    if (!key.empty()) link.add(key, cased.substr(first, value_to(at_).size()));
  }

  /// In `[label](target)` the label is often the target, cut short.
  [[nodiscard]] bool ends_a_label() const {
    const std::size_t next = lower_.find(edges_key, at_);
    const std::string_view rest = part(at_, next);
    const std::size_t mark = rest.find("](");
    if (mark == nowhere || rest.find_first_of(" [)") < mark) return false;
    return rest.substr(0, mark).ends_with("...") || rest.substr(0, mark).ends_with("…") ||
           (next != nowhere && rest.find_first_of(" )", mark) == nowhere);
  }

  void warn_of_stray_line(const ReadOptions& options) const {
    const int number = line_of(at_);
    if (at_ == lower_.size() || starts_[number - 1] != at_) return;
    const std::string_view line = part(at_, starts_[number]);
    if (line.find(' ') == nowhere && line.find_first_not_of("=-") != nowhere &&
        line.find("://") == nowhere && !holds_a_link(line) &&
        (line.find('=') != nowhere || line.find_first_not_of("0123456789.-") == nowhere))
      options.warn(fmt::format(
          "line {}, '{}', was not taken as part of the link before it; if it is, join the two",
          number, excerpt(line)));
  }

  std::string text_;
  std::string lower_;
  std::vector<std::size_t> starts_;  // of each line, and then the end
  std::size_t at_ = 0;
};

}  // namespace

void PastedLink::add(const std::string& key, std::string_view value) {
  if (parameters.try_emplace(key, value).first->second != value && key != "puzzle")
    refuse("it gives two different values of {}; give one board", key);
}

Grid PastedLink::grid() const {
  const auto side = [&](const char* key) {
    const auto found = parameters.find(parameters.contains(key) ? key : "puzzle_size");
    if (found == parameters.end()) return 0;
    const auto number = to_number<std::int16_t>(found->second);
    if (!number) refuse("{} is '{}', not a size", found->first, excerpt(found->second));
    return int{*number};
  };
  return {side("board_w"), side("board_h")};
}

bool holds_a_link(std::string_view text) {
  const std::string plain = squeezed(text);
  return plain.find(edges_key) != nowhere || plain.find("board_edges%") != nowhere ||
         plain.find("board%5fedges") != nowhere;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // A line may end inside an escape.
    const std::size_t high = text[i] == '%' ? text.find_first_not_of("\r\n> ", i + 1) : nowhere;
    const std::size_t low =
        high < text.size() ? text.find_first_not_of("\r\n> ", high + 1) : nowhere;
    const auto byte = low == nowhere
                          ? std::nullopt
                          : to_number<unsigned char>(std::string{text[high], text[low]}, 16);
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i = low;
  }
  return decoded;
}

std::vector<PastedLink> pasted_links(std::string_view text, const ReadOptions& options) {
  return UnwrappedText(text).links(options);
}

}  // namespace e2lab
