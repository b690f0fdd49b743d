#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/report.hpp"

namespace e2lab {
namespace {

class VariantsCommand : public Command {
 public:
  explicit VariantsCommand(Flags& flags) {
    flags.text("STUDY", "NAME|FILE", study_, "List this study's variants")
        .offer(builtin_study_names());
    flags.toggle("--operators", operators_, "List the operators and their parameters");
    const Flag markdown = flags.toggle("--markdown", markdown_, "Print Markdown");
    json_flag(flags, json_).excludes(markdown);
  }

  int run() override {
    std::vector<VariantEntry> entries;
    for (const Variant& variant :
         study_.empty() ? builtin_variants() : read_study(study_source(study_)).variants)
      entries.push_back(variant.entry());
    if (!json_) {
      const Page page = operators_ ? operator_page() : Page{lineage_table(entries)};
      print(markdown_ ? page_markdown(page) : page_text(page, false));
    } else if (operators_) {
      print(operator_lines());
    } else {
      for (const VariantEntry& entry : entries) {
        print_line(Fields()
                       .add("name", entry.name)
                       .add("parent", entry.parent)
                       .add("change", entry.change)
                       .add("about", entry.about)
                       .add("family", entry.family)
                       .add("recipe", entry.recipe)
                       .add("revision", entry.revision)
                       .json());
      }
    }
    return 0;
  }

 private:
  std::string study_;
  bool operators_ = false;
  bool markdown_ = false;
  bool json_ = false;
};

const bool has_variants = add_command<VariantsCommand>(
    {"variants", "The registry: what stacks on what", "e2lab variants --operators"});

}  // namespace
}  // namespace e2lab
