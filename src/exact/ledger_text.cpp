#include "src/exact/ledger.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "src/formats/json.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

/// It also stands for the way in which `Level` cuts a search: a part's number means nothing else.
constexpr int ledger_format = 1;

std::string checksum(const JsonObject& body) {
  return fmt::format("{:016x}", hash_of(json_line(body)));
}

}  // namespace

bool is_ledger_text(std::string_view text) { return text.starts_with(R"({"e2lab_exact")"); }

std::string ledger_text(const Ledger& ledger) {
  JsonObject levels = JsonObject::array();
  for (const auto& [allowance, level] : ledger.levels) {
    JsonObject begun = JsonObject::array();
    for (const auto& [number, count] : level.begun)
      begun.push_back({number, count.nodes, count.solutions, count.up_to_turns, count.whole});
    levels.push_back({{"breaks", allowance}, {"parts", level.parts}, {"begun", std::move(begun)}});
  }
  JsonObject body = {{"e2lab_exact", ledger_format},
                     {"goal", goal_names[static_cast<int>(ledger.goal)]},
                     {"puzzle", JsonObject::parse(instance_json(ledger.puzzle))},
                     {"start", ledger.start},
                     {"board", ledger.board},
                     {"part", ledger.part},
                     {"levels", std::move(levels)}};
  const std::string sum = checksum(body);
  body["checksum"] = sum;
  return json_line(body) + '\n';
}

Ledger read_ledger(std::string_view text) {
  if (!is_ledger_text(text)) refuse("it is not a progress file of `e2lab exact`");
  try {
    JsonObject body = JsonObject::parse(text);
    if (body.at("e2lab_exact") != ledger_format)
      refuse("a later release of e2lab wrote it; upgrade");
    const auto sum = body.at("checksum").get<std::string>();
    body.erase("checksum");
    if (sum != checksum(body)) refuse("it is damaged: its checksum does not match");
    const Document instance = read_json(json_line(body.at("puzzle")), {});
    const auto goal =
        std::ranges::find(goal_names, body.at("goal").get<std::string>()) - goal_names.begin();
    Ledger ledger{instance.puzzle.value(), body.at("start"), static_cast<Goal>(goal), {},
                  body.at("board"),        body.at("part")};
    ledger.puzzle.name = instance.name;
    for (const JsonObject& level : body.at("levels")) {
      Ledger::LevelCount& counts =
          ledger.levels[level.at("breaks").get<int>()] = {level.at("parts")};
      for (const JsonObject& part : level.at("begun"))
        counts.begun[part.at(0).get<std::size_t>()] = {part.at(1), part.at(2), part.at(3),
                                                       part.at(4)};
    }
    return ledger;
  } catch (const JsonObject::exception& error) {
    refuse("it is damaged or cut short: {}", std::string_view(error.what()).substr(0, 160));
  }
}

}  // namespace e2lab
