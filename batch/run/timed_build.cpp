#include "batch/run/timed_build.hpp"

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// Runs a command, and passes on each JSON object that it prints.
void read_rows(const std::vector<std::string>& words, const Stop& stop,
               const std::function<void(const nlohmann::json&)>& take) {
  const std::string command = shell_words(words);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  if (!pipe) throw std::system_error(errno, std::generic_category(), command);
  try {
    for (std::array<char, 1U << 16U> line{};
         std::fgets(line.data(), line.size(), pipe.get()) != nullptr;)
      take(nlohmann::json::parse(line.data()));
  } catch (const nlohmann::json::exception& error) {
    refuse("--against: this does not print what e2lab does: {}: {}", command,
           excerpt(error.what()));
  }
  const int status = pclose(pipe.release());
  stop.throw_if_requested();  // Ctrl-C reaches the other program too
  if (status != 0) refuse("--against: this failed: {}", command);
}

}  // namespace

TimedBuild::TimedBuild(std::string program, std::string isa, const Stop& stop)
    : program_(std::move(program)), isa_(std::move(isa)), stop_(&stop) {
  read_rows({program_, "variants", "--json"}, stop, [&](const nlohmann::json& row) {
    variants_.insert(row.at("name").get<std::string>());
  });
  std::string folder = std::filesystem::temp_directory_path() / "e2lab-bench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), folder);
  folder_ = folder;
}

TimedBuild::~TimedBuild() {
  std::error_code stays;
  std::filesystem::remove_all(folder_, stays);
}

TimedBuild::Rates TimedBuild::measure(std::span<const Workload> items, const Job& job) const {
  Rates rates;
  std::map<std::string, double> seconds;
  const auto run_grid = [&](std::vector<std::string> words, int runs, const Workload* search) {
    const std::filesystem::path file = folder_ / "rows.h5";
    words.insert(words.begin(),
                 {program_, "grid", "--json", "-q", "-o", file, "--puzzle",
                  std::string(bench_puzzle), "--isa", isa_, "--threads",
                  std::to_string(job.threads), "--iterations", std::to_string(job.iterations),
                  "--seeds", fmt::format("1-{}", runs * job.batches * job.threads)});
    read_rows(words, *stop_, [&](const nlohmann::json& row) {
      const std::string name =
          search != nullptr ? search->name : row.at("variant").get<std::string>();
      rates.by_name[name] += search != nullptr ? search->units : row.at("iterations").get<double>();
      // The runs of a group share its time, so these add up to the time of all threads.
      seconds[name] += row.at("seconds").get<double>();
      rates.isa = row.at("isa");
    });
    std::filesystem::remove(file);
  };
  std::vector<std::string> loops;
  for (const Workload& item : items) {
    if (item.start.empty()) {
      loops.push_back(item.name);
    } else {
      run_grid({"--variants", "greedy-mismatch", "--set", "start=" + item.start, "--set",
                "destroy=none"},
               item.runs, &item);
    }
  }
  run_grid({"--variants", join(loops, ","), "--rules", job.rules}, job.lanes, nullptr);
  for (auto& [name, rate] : rates.by_name) rate *= job.threads / seconds[name];
  return rates;
}

}  // namespace e2lab
