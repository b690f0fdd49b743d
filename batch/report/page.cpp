#include "batch/report/page.hpp"

#include <algorithm>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

bool Table::numeric(std::size_t column) const {
  return std::ranges::all_of(rows, [&](const std::vector<Cell>& row) {
    const std::string& text = row[column].text;
    // A long text may begin with a digit too, and must be free to wrap.
    return text.empty() || (text.find_first_of("0123456789+-<") == 0 && text.size() <= 19);
  });
}

void Page::caption_tables() {
  std::string part;
  std::string caption;
  for (Block& block : *this) {
    if (const auto* heading = std::get_if<Heading>(&block)) {
      if (heading->level == 2) part = heading->text;
      caption = heading->level > 2 ? heading->text + ". " + part : part;
    }
    if (auto* table = std::get_if<Table>(&block)) table->caption = caption + '.';
  }
}

Page Page::tables_about(std::string_view words, bool with_headings) const {
  Page chosen;
  std::vector<std::string> subjects;
  for (const Block& block : *this) {
    const auto* table = std::get_if<Table>(&block);
    if (table == nullptr) continue;
    const std::string subject =
        '\'' + table->caption.substr(0, (table->caption + ' ').find(". ")) + '\'';
    if (std::ranges::count(subjects, subject) == 0) subjects.push_back(subject);
    if (lower_case(table->caption).find(lower_case(words)) == std::string::npos) continue;
    if (with_headings) chosen.heading(3, table->caption);
    chosen.push_back(block);
  }
  constexpr std::size_t most_named = 20;
  if (chosen.empty())
    refuse("no table is about '{}'{}", excerpt(words),
           subjects.empty() ? "" : "; there are " + listed(subjects, most_named));
  return chosen;
}

}  // namespace e2lab
