#include "src/beam/convoy.hpp"

#include <algorithm>
#include <utility>

#include "src/util/parallel.hpp"

namespace e2lab {

bool StretchWork::run(std::size_t number, SubBeamOutput& output,
                      const std::function<bool()>& flush) {
  const std::size_t first = layer.size() * number / sub_beams;
  const std::size_t end = layer.size() * (number + 1) / sub_beams;
  std::unique_ptr<SubBeam> sub_beam = spare_sub_beams.borrow(kernels);
  const bool finished = sub_beam->run(plan, layer, first, end - first, output, flush);
  spare_sub_beams.give_back(std::move(sub_beam));
  return finished;
}

void StretchWork::count(const SubBeamOutput& output) {
  std::ranges::transform(made, output.made, made.begin(), std::plus{});
}

std::size_t Convoy::travel() {
  pipe_chunks(
      members_.size(), [this](std::size_t index) { run(index); },
      [this](std::size_t index) { place(index); }, [this](std::size_t index) { store(index); });
  return placed_;
}

void Convoy::run(std::size_t index) {
  if (halted_ || stop_.requested()) return;
  Member& member = members_[index];
  if (!member.output) member.output = work_.spare_outputs.borrow(work_.layer.record_bytes());
  // One whose turn has come knows where its states go, and builds them there.
  member.output->home.reset();
  if (placed_ == index) member.output->home = {&work_.next, work_.origins.size, work_.room};
  member.finished = work_.run(numbers_[index], *member.output, [&] { return flush(index); });
}

bool Convoy::flush(std::size_t index) {
  Member& member = members_[index];
  const std::size_t held = member.output->size();
  if (placed_ != index) {
    // Those that must wait share an allowance. Past it, one stops, and runs again in its turn.
    const std::size_t waiting = waiting_ += held - std::exchange(member.waiting, held);
    return waiting <= work_.room / 4 && !halted_;
  }
  const std::size_t at = work_.origins.size + member.stored;
  if (at + held > work_.room) {
    halted_ = true;
    return false;
  }
  work_.store(*member.output, at);
  member.stored += held;
  return true;
}

void Convoy::place(std::size_t index) {
  Member& member = members_[index];
  if (!member.finished) run(index);
  const std::size_t at = work_.origins.size + member.stored;
  if (halted_ || !member.finished || at + member.output->size() > work_.room) {
    halted_ = true;
    return;
  }
  member.rest_at = at;
  work_.origins.size = at + member.output->size();
  work_.count(*member.output);
  ++placed_;
}

void Convoy::store(std::size_t index) {
  Member& member = members_[index];
  if (member.rest_at) work_.store(*member.output, *member.rest_at);
  waiting_ -= member.waiting;
  if (member.output) work_.spare_outputs.give_back(std::move(member.output));
}

}  // namespace e2lab
