#include "src/formats/pasted_links.hpp"

#include <algorithm>

#include "src/formats/colours.hpp"
#include "src/formats/letters.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

constexpr std::string_view edges_key = "board_edges=";
constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view digits = "0123456789";
constexpr std::size_t longest_link = 32768;
constexpr std::size_t longest_before_edges = 8192;
constexpr auto nowhere = std::string_view::npos;

bool only(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == nowhere;
}

/// In lower case, and without all that wrapping, quoting or escaping puts in.
std::string squeezed(std::string_view text) {
  std::string left = lower_case(text);
  std::erase_if(left, [](char letter) { return letter <= ' ' || letter == '>' || letter == '\\'; });
  return left;
}

std::string plain_text(std::string_view text) {
  std::string plain(text);
  for (int times = 0; times < 3 && squeezed(plain).find("edges%") != nowhere; ++times)
    plain = percent_decoded(plain);
  std::erase(plain, '\\');
  return plain;
}

/// Whether this is a list of hints, or the beginning of one.
bool begins_hints(std::string_view text) {
  return only(text, "0123456789.-") && text.find("--") == nowhere &&
         std::ranges::all_of(split(text, "-"), [](std::string_view hint) {
           const std::size_t dot = hint.find('.');
           return dot == nowhere ? hint.size() <= 4 : dot > 0 && hint.size() <= dot + 2;
         });
}

/// A link that may go on in the next line.
class Link {
 public:
  explicit Link(std::string_view word) : in_label_(word.starts_with('[')) { append(word); }

  [[nodiscard]] bool has_edges() const { return edges_at_ != nowhere; }
  /// Capitals are only kept in a link that has small letters too, for the puzzle's name.
  [[nodiscard]] std::string text() const {
    if (!has_edges()) return whole_label_;
    return text_.find(edges_key) != nowhere ? text_ : lower_;
  }

  void append(std::string_view word) {
    const std::size_t before = lower_.size();
    text_ += word;
    lower_ += lower_case(word);
    if (const std::size_t end = lower_.find("](", before - std::min<std::size_t>(before, 1));
        end != nowhere)
      return leave_label(lower_.rfind("]("));
    in_label_ = in_label_ && word.find(']') >= word.size() - 1;
    if (const std::size_t mark = word.find_last_of("?#&;"); mark != nowhere)
      last_at_ = before + mark + 1;
    if (has_edges()) return;
    edges_at_ = lower_.find(edges_key, before - std::min(before, edges_key.size()));
    if (has_edges()) letters_ = 4 * side("board_w=") * side("board_h=");
  }

  [[nodiscard]] bool goes_on_with(std::string_view word) const {
    if (lower_.size() > (has_edges() ? longest_link : longest_before_edges)) return false;
    if (word.find("](") != nowhere ||
        (in_label_ && (!lower_.ends_with(']') || word.starts_with('('))))
      return true;
    if (word.find("://") != nowhere) return false;
    const std::string next = lower_case(word);
    const std::string_view last = std::string_view(lower_).substr(last_at_);
    if (!has_edges()) return last.empty() || !next.starts_with(edges_key);
    if (next.find(edges_key) != nowhere) return false;
    const std::size_t end = std::min(next.find_first_of("&)]',"), next.size());
    const std::string_view more =
        std::string_view(next).substr(0, std::min(end, next.find_last_not_of(".!") + 1));
    const bool then_a_key = end < next.size() && next[end] == '&';
    if (more.empty()) return then_a_key || (next == "." && last.starts_with("hints="));
    const std::size_t equals = last.find('=');
    if (equals == nowhere)
      return more.find('=') != nowhere || (only(more, "abcdefghijklmnopqrstuvwxyz_") &&
                                           last.empty() && more.size() < 12 && is_key_start(more));
    const std::string_view key = last.substr(0, equals);
    const std::string_view value = last.substr(equals + 1);
    if (key == "board_edges") {
      if (!only(more, small_letters) ||
          !only(value.substr(value.size() - std::min<std::size_t>(value.size(), 4)), small_letters))
        return false;
      if (letters_ > 0) return value.size() < letters_;
      return then_a_key || (!is_whole_board(value) &&
                            (more.size() >= 16 || is_whole_board(std::string(value).append(more))));
    }
    if (key == "hints")
      return begins_hints(std::string(value.substr(value.rfind('-') + 1)).append(more));
    if (key == "motifs_order")
      return std::ranges::count(motif_orders, std::string(value).append(more)) > 0 || then_a_key;
    return then_a_key ||
           (only(more, digits) && (key == "board_pieces" || value.size() + more.size() <= 2));
  }

 private:
  /// In `[label](target)` the label is often the target, cut short.
  void leave_label(std::size_t end) {
    const std::string label = text_.substr(0, end);
    *this = Link(text_.substr(end + 2));
    if (label.find(edges_key) != nowhere && !label.ends_with("...") && !label.ends_with("…"))
      whole_label_ = label;
  }

  static bool is_key_start(std::string_view text) {
    return std::ranges::any_of(
        std::array<std::string_view, 4>{"hints", "motifs_order", "board_pieces", "puzzle_size"},
        [&](std::string_view key) { return key.starts_with(text); });
  }

  [[nodiscard]] std::size_t side(std::string_view key) const {
    if (lower_.find(key) == nowhere) key = "puzzle_size=";
    const std::size_t at = lower_.find(key);
    if (at == nowhere) return 0;
    const std::string_view value = std::string_view(lower_).substr(at + key.size(), 3);
    return to_number<std::size_t>(value.substr(0, value.find_first_not_of(digits))).value_or(0);
  }

  bool in_label_;
  std::string whole_label_;  // for a target that is only a short address
  std::string text_;
  std::string lower_;
  std::size_t last_at_ = 0;  // of its last parameter
  std::size_t edges_at_ = nowhere;
  std::size_t letters_ = 0;  // that its size asks for, if that came first
};

}  // namespace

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
  std::vector<PastedLink> links;
  std::optional<Link> open;
  int opened_at = 0;
  const auto close = [&] {
    if (std::string link = open ? open->text() : ""; !link.empty())
      links.push_back({opened_at, std::move(link)});
    open.reset();
  };
  const std::string plain = plain_text(text);
  int number = 0;
  bool warned = false;
  for (std::string_view rest = plain; !rest.empty();) {
    ++number;
    const std::vector<std::string_view> words = split(take_line(rest), " \t\"<>`");
    // A blank line may be a line ending that was doubled.
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string_view word = words[i];
      if (open && i == 0 && open->goes_on_with(word)) {
        open->append(word);
        continue;
      }
      if (open && open->has_edges() && i == 0 && words.size() == 1 && !holds_a_link(word) &&
          (word.find('=') != nowhere || only(word, "0123456789.-")) &&
          word.find_first_not_of("=-") != nowhere && !std::exchange(warned, true))
        options.warn(fmt::format(
            "line {}, '{}', was not taken as part of the link before it; if it is, join the two",
            number, excerpt(word)));
      close();
      if (word.find('=') == nowhere && word.find(':') == nowhere &&
          !lower_case(word).starts_with("board_"))
        continue;
      open.emplace(word);
      opened_at = number;
    }
  }
  close();
  return links;
}

}  // namespace e2lab
