#include "batch/store/results.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "src/util/random.hpp"

namespace e2lab {

/// Sorts the files that have a name into groups that agree about it.
class Results::Survey {
 public:
  Survey(Results& results, const StoreOptions& options, Conflicts conflicts)
      : paths_(results.paths_), parts_(results.parts_), options_(options), conflicts_(conflicts) {}

  void add(std::size_t file) {
    StoreReader reader(paths_[file]);
    Part& part = parts_[file];
    part = {reader.state().file_id, reader.catalog()};
    std::map<std::string, std::size_t> puzzle_groups;
    for (const PuzzleEntry& entry : part.catalog.puzzles)
      puzzle_groups[entry.name] = join(puzzles_[entry.name], {{file}, {.puzzles = {entry}}});
    std::map<std::string, Group> own;
    for (const VariantEntry& entry : part.catalog.variants)
      own.try_emplace(entry.name, Group{{file}}).first->second.catalog.variants.push_back(entry);
    for (; const Record* record = reader.next(); part.is_fresh.push_back(false))
      own[record->variant].runs.try_emplace(
          combine(record->identity(), puzzle_groups[record->puzzle]),
          Run{record->outcome(), {file, part.is_fresh.size()}});
    for (auto& [name, group] : own) join(variants_[name], std::move(group));
  }

  /// Gives each group of a contested name a name of its own.
  void name_groups() {
    for (const auto& [all, names] :
         {std::pair(&variants_, &Part::variants), {&puzzles_, &Part::puzzles}}) {
      std::vector<std::string> contested;
      for (const auto& [name, groups] : *all) {
        if (groups.size() == 1) continue;
        contested.push_back('\'' + name + '\'');
        for (const Group& group : groups) {
          for (const std::size_t file : group.files)
            (parts_[file].*names)[name] = name_in(name, group);
        }
      }
      if (!contested.empty())
        options_.warn(fmt::format(
            "the files differ in the definition or the runs of {}, which are kept apart by file",
            listed(contested, 3)));
    }
  }

 private:
  struct Run {
    std::uint64_t outcome;
    RowPlace place;
  };
  struct Group {
    std::vector<std::size_t> files;
    Catalog catalog;
    std::unordered_map<std::uint64_t, Run> runs;
  };

  /// Adds one file's group to the first that agrees with it, and returns which that is.
  std::size_t join(std::vector<Group>& groups, Group own) {
    auto group = std::ranges::find_if(groups, [&](const Group& each) { return agree(each, own); });
    if (group == groups.end()) group = groups.emplace(group);
    group->files.push_back(own.files[0]);
    group->catalog.absorb(own.catalog);
    for (const auto& [identity, run] : own.runs)
      parts_[run.place.file].is_fresh[run.place.row] = group->runs.emplace(identity, run).second;
    return group - groups.begin();
  }

  [[nodiscard]] bool agree(const Group& group, const Group& own) const {
    try {
      const auto given = std::ranges::minmax(group, own, {}, &Group::files);
      at_place(paths_[given.min.files[0]], [&] {
        Catalog(given.min.catalog).absorb(given.max.catalog, paths_[given.max.files[0]]);
      });
      for (const auto& [identity, run] : own.runs) {
        const auto twin = group.runs.find(identity);
        if (twin == group.runs.end() || twin->second.outcome == run.outcome) continue;
        if (conflicts_ == Conflicts::kept_apart) return false;
        const Record first = row_at(twin->second.place);
        refuse("{} and {} conflict: their runs of {} {}",
               paths_[std::min(twin->second.place.file, run.place.file)],
               paths_[std::max(twin->second.place.file, run.place.file)], first.describe(),
               first.given == row_at(run.place).given ? "differ"
                                                      : "began from different frames or boards");
      }
      return true;
    } catch (const InputError& error) {
      if (conflicts_ == Conflicts::kept_apart) return false;
      refuse("{}. To keep both, merge them into a new file with --keep-apart", error.what());
    }
  }

  [[nodiscard]] Record row_at(RowPlace place) const {
    StoreReader reader(paths_[place.file]);
    reader.skip(place.row);
    const Record* record = reader.next();
    if (record == nullptr) refuse("{}: it changed while it was read", reader.path());
    return *record;
  }

  /// A file is named without the folders that all share, so any way to spell it gives one name.
  [[nodiscard]] std::string name_in(const std::string& name, const Group& group) const {
    const auto whole = [](const std::string& path) {
      return std::filesystem::absolute(path).lexically_normal().string();
    };
    std::string shared = whole(paths_[0]);
    for (const std::string& path : paths_) {
      const std::string other = whole(path);
      shared.erase(std::ranges::mismatch(shared, other).in1, shared.end());
    }
    std::vector<std::string> files;
    for (const std::size_t file : group.files)
      files.push_back(whole(paths_[file]).substr(shared.rfind('/') + 1));
    const std::string mark = storable_end(fmt::format(" (of {})", listed(files, 1)));
    if (name.size() + mark.size() <= max_name_bytes) return name + mark;
    return storable_end(fmt::format("{}{} {}", name, mark, short_hash(hash_of(name + mark))));
  }

  const std::vector<std::string>& paths_;
  std::vector<Part>& parts_;
  const StoreOptions& options_;
  Conflicts conflicts_;
  std::map<std::string, std::vector<Group>> variants_;
  std::map<std::string, std::vector<Group>> puzzles_;
};

Results::Results(std::vector<std::string> paths, const StoreOptions& options, Conflicts conflicts,
                 bool first_wins)
    : paths_(std::move(paths)) {
  if (paths_.size() == 1) {
    index_ = CatalogIndex(catalog_ = reader_.emplace(paths_[0], options).catalog());
    return;
  }
  // The oldest file first, so that neither the user's order nor the names of the files decide.
  std::vector<std::tuple<std::string, std::string, std::size_t>> order;
  for (const std::string& path : paths_) {
    const std::vector<Launch> launches = StoreReader(path, options).catalog().launches;
    order.emplace_back(launches.empty() ? "" : launches[0].time,
                       std::filesystem::absolute(path).lexically_normal(), order.size());
  }
  std::sort(order.begin() + (first_wins ? 1 : 0), order.end());
  parts_.resize(paths_.size());
  Survey survey(*this, options, conflicts);
  for (const auto& file : order) survey.add(std::get<2>(file));
  survey.name_groups();
  for (const auto& file : order) {
    Part& part = parts_[std::get<2>(file)];
    part.catalog.rename(part.variants, part.puzzles);
    catalog_.absorb(std::exchange(part.catalog, {}));
  }
  index_ = CatalogIndex(catalog_);
}

const Record* Results::next() {
  if (parts_.empty()) {
    ++next_.row;
    return reader_->next();
  }
  for (; next_.file < parts_.size(); next_ = {next_.file + 1}, reader_.reset()) {
    const Part& part = parts_[next_.file];
    if (!reader_) reader_.emplace(paths_[next_.file]);
    while (next_.row < part.is_fresh.size()) {
      Record* record = reader_->next();
      if (record == nullptr || reader_->state().file_id != part.id)
        refuse("{}: it changed while it was read; try again", reader_->path());
      if (!part.is_fresh[next_.row++]) {
        ++duplicates_;
        continue;
      }
      rename(record->variant, part.variants);
      rename(record->puzzle, part.puzzles);
      record->seal();
      return record;
    }
  }
  return nullptr;
}

}  // namespace e2lab
