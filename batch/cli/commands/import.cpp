#include <algorithm>
#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/host/host.hpp"
#include "batch/plan/imported_runs.hpp"
#include "batch/record/fields.hpp"
#include "batch/store/writer.hpp"

namespace e2lab {
namespace {

class ImportCommand : public Command {
 public:
  explicit ImportCommand(Flags& flags) {
    flags
        .text("TABLE", "FILE|-", table_,
              "CSV or JSON Lines, with the fields variant, puzzle, seed, perhaps seconds, and "
              "board (a link, letters or a file) or score")
        .required();
    output_flag(flags, output_, "The results file; if it exists, it is added to").required();
    flags.choice("--rules", {"legal", "study"}, rules_,
                 "The runs' rules, unless a column `rules` gives them (default legal)");
    fields_.declare(flags, "FIELD=TEXT",
                    "Give a field for every line; {name} in the text stands for that column");
    flags.toggle("--events", events_,
                 "The lines of one run are its new best scores, each at its seconds");
    json_flag(flags, json_);
    reading_.declare(flags);
  }

  int run() override {
    claim_results(output_);
    Catalog stored;
    if (std::error_code unreachable; std::filesystem::exists(output_, unreachable))
      stored = StoreReader(output_).catalog();
    ImportedRuns runs(read_file(table_, max_list_bytes), stored,
                      {fields_.settings(), rules_named(rules_), events_, reading_.options()});

    Catalog catalog = runs.catalog();
    catalog.launches.push_back(launch_on({&kernels_named("auto")}, command_line, ""));
    StoreWriter writer(output_, catalog, [&](const Record& record) { runs.strike(record); },
                       {warn});
    const std::vector<const Record*> added = runs.new_records();
    for (const Record* record : added) writer.add(*record);
    writer.finish();

    const auto unverified = std::ranges::count_if(added, &Record::is_bare_score);
    const std::size_t duplicates = runs.size() - added.size();
    print_line(json_ ? Fields()
                           .add("added", added.size())
                           .add("unverified", unverified)
                           .add("duplicates", duplicates)
                           .json()
                     : fmt::format(
                           "{} added to {}{}; {} dropped", counted(added.size(), "run"), output_,
                           unverified > 0 ? fmt::format(", {} of them unverified", unverified) : "",
                           counted(duplicates, "duplicate")));
    return 0;
  }

 private:
  std::string table_;
  std::string output_;
  std::string rules_ = "legal";
  SettingFlags fields_;
  bool events_ = false;
  bool json_ = false;
  ReadingFlags reading_;
};

const bool has_import = add_command<ImportCommand>(
    {"import", "Add another solver's runs from a table", "e2lab import runs.csv -o study.h5"});

}  // namespace
}  // namespace e2lab
