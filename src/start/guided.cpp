#include "src/start/guided.hpp"

#include <variant>

#include "src/beam/guided_beam.hpp"
#include "src/beam/planner.hpp"

namespace e2lab {
namespace {

constexpr int first_attempt_stream = 100;
/// More than any core does, which bounds the width that a paced beam can choose.
constexpr double most_states_a_second = 1e8;

/// A member of `BeamOptions`, as the user sees it.
struct BeamParameter {
  std::variant<int BeamOptions::*, double BeamOptions::*> member;
  std::string_view name;
  double least;
  double most;
  std::string_view about;

  [[nodiscard]] double value_in(const BeamOptions& options) const {
    return std::visit([&](auto own) -> double { return options.*own; }, member);
  }
};

constexpr std::array<BeamParameter, 13> beam_parameters = {
    {{&BeamOptions::width, "width", 0, max_beam_width,
      "the states that it keeps; 0 fits them to the run's seconds"},
     {&BeamOptions::break_cost, "break", 0, 50, "what a broken seam costs a state's key"},
     {&BeamOptions::noise, "noise", 0, 10, "the deviation of the random part of a placement's key"},
     {&BeamOptions::slack, "slack", 0.01, 10,
      "the weight of a side that finds no partner, in the colour estimate"},
     {&BeamOptions::focus, "focus", 0, 2, "how much it favours a pool with few colours left"},
     {&BeamOptions::tail, "tail", OrderShape::planned, max_side,
      "the last lines, which are filled crosswise; -1 is a third of the shorter side"},
     {&BeamOptions::turn, "turn", OrderShape::planned, 7,
      "the corner where it begins: 0 top left, 1 top right, 2 bottom left, 3 bottom right, by "
      "rows; 4 top left, 5 bottom left, 6 top right, 7 bottom right, by columns; -1 plans it from "
      "the pins. On a wide board 0 to 3 stand for 4 to 7, and on a tall one the reverse"},
     {&BeamOptions::attempt, "attempt", 0, 1e9, "chooses another random stream for the same seed"},
     {&BeamOptions::flank, "flank", OrderShape::planned, max_side,
      "the far columns of the tail, which are filled first; -1 plans them from the pins"},
     {&BeamOptions::kept, "kept", 0, max_beam_width,
      "the states that it stores between stretches, for a width beyond memory; 0 is all"},
     {&BeamOptions::shake, "shake", 0, 10,
      "more noise in the first cells, so that beams differ from seed to seed; 0.3 in a hunt"},
     {&BeamOptions::foresight, "foresight", 0, 4,
      "the weight of the ways to fill the cells to come with the unused pieces"},
     {&BeamOptions::polish, "polish", 0, 100,
      "the work of polishing its best boards in the end, as a share of the beam's own"}}};
/// The one parameter that is no number stands at this place.
constexpr std::ptrdiff_t prices_place = 12;

std::vector<Parameter> guided_parameters() {
  std::vector<Parameter> parameters;
  parameters.reserve(beam_parameters.size());
  for (const BeamParameter& each : beam_parameters) {
    parameters.push_back({each.name, each.about,
                          each.member.index() == 0 ? Parameter::whole : Parameter::real,
                          each.value_in({}), each.least, each.most});
  }
  parameters.insert(parameters.begin() + prices_place,
                    {.name = "prices",
                     .about = "which pieces to use up early; auto goes by their colours, or by "
                              "a table for the official ones",
                     .kind = Parameter::token,
                     .words = {"auto", "none", "what `e2lab learn` prints"},
                     .fallback_text = built_in_prices});
  parameters.front().zero = Parameter::Zero::follows_seconds;
  return parameters;
}

std::size_t guided_memory(const Choice& choice, const RunSpec& spec, std::size_t limit) {
  const BeamOptions options = GuidedStart(choice).options;
  const BeamPlanner planner(*spec.puzzle);
  if (options.width > 0) return planner.bytes(size_at(options.width, options));
  const double most = spec.budget.seconds * most_states_a_second / spec.puzzle->grid.cells();
  return std::min(limit,
                  planner.bytes(size_at(static_cast<std::size_t>(std::min(most, 1e9)), options)));
}

}  // namespace

const OperatorInfo& GuidedStart::info() {
  static OperatorInfo info{
      .name = "guided",
      .about =
          "a beam over the whole board, ranked by breaks and by how the unused pieces still fit",
      .parameters = guided_parameters(),
      .traits = {Trait::builds_on_given, Trait::legal_only, Trait::uses_threads},
      .revision = 5,
      .memory = guided_memory,
      .shorten = [](Choice& choice) { return choice.cap("width", 1024); }};
  return info;
}

Choice GuidedStart::choice_of(const BeamOptions& options) {
  Choice choice = Choice::of(info());
  for (std::ptrdiff_t place = 0; const BeamParameter& each : beam_parameters) {
    if (place == prices_place) ++place;
    choice.values[place++] = each.value_in(options);
  }
  choice.literal = options.prices;
  return choice;
}

GuidedStart::GuidedStart(const Choice& choice) {
  options.prices = choice.literal;
  for (const BeamParameter& each : beam_parameters) {
    std::visit(
        [&]<class Value>(Value BeamOptions::*own) {
          options.*own = static_cast<Value>(choice.real(each.name));
        },
        each.member);
  }
}

Opening GuidedStart::open(Context& context) const {
  const Board start = context.given_or_pins();
  return run_guided_beam(context, start, fill_order(context.puzzle.grid, start, options.order()),
                         options, context.stream(first_attempt_stream + options.attempt));
}

}  // namespace e2lab
