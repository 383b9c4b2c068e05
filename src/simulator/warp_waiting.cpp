// The two places where lanes of a warp wait: barriers, and functions that take a mask of lanes.
#include "simulator/block.hpp"
#include "simulator/warp.hpp"

namespace warpbook::simulator {

void Warp::arrive_at_barrier(const Strand& strand, const Run& run) {
  const Op& op = run.last;
  const unsigned lane = first_lane(strand.lanes);
  const auto barrier = static_cast<unsigned>(context_.get(op.sources[0], lane) % device::kBarriers);
  const auto threads = static_cast<unsigned>(context_.get(op.sources[1], lane));
  const unsigned votes = op.results.empty() ? 0 : lane_count(context_.predicate(op.sources[2]) & strand.lanes);
  if ((op.variant & BarrierForm::kArriveOnly) != 0) {
    strands_.push_back({strand.frame, run.next, strand.lanes});
  } else {
    strands_.push_back({strand.frame, strand.run, strand.lanes, State::at_barrier});
  }
  block_.arrive(barrier, threads, {index_, strand.lanes, line(op.line), op.variant}, votes);
}

void Warp::pass_barrier(LaneMask lanes, unsigned votes, unsigned voters) {
  for (Strand& strand : strands_) {
    if (strand.state != State::at_barrier || strand.lanes != lanes) continue;
    const Run& run = strand.frame->function->runs[strand.run];
    if (!run.last.results.empty()) {
      use(*strand.frame);
      const bool needs_all = (run.last.variant & BarrierForm::kAll) != 0;
      const u64 result = needs_all ? u64{votes == voters} : votes;
      for (const unsigned lane : EachLane{lanes}) context_.set(run.last.results[0], lane, result);
    }
    strand = {strand.frame, run.next, lanes};
  }
}

void Warp::join_collective(const Strand& strand, const Run& run) {
  const Op& op = run.last;
  const Lanes<u32>& masks = context_.lanes<u32>(op.sources.back());
  LaneMask left_out = 0;
  for (const unsigned lane : EachLane{strand.lanes}) {
    masks_[lane] = masks[lane] | kLaneBit[lane];
    offered_[lane] = context_.get(op.sources[0], lane);
    left_out |= ~masks[lane] & kLaneBit[lane];
  }
  if (left_out != 0) {
    for (Observer* observer : block_.audience().of(Event::missing_from_mask)) {
      observer->on_missing_from_mask(*this, line(op.line), left_out, masks[first_lane(left_out)]);
    }
  }
  in_collective_ |= strand.lanes;
  strands_.push_back({strand.frame, strand.run, strand.lanes, State::in_collective});
  complete_collectives();
}

void Warp::complete_collectives() {
  const LaneMask absent = live_ & ~in_collective_;
  LaneMask ready = in_collective_;
  if (absent != 0) {
    for (const unsigned lane : EachLane{in_collective_}) {
      if ((masks_[lane] & absent) != 0) ready &= ~kLaneBit[lane];
    }
  }
  // By index, because lanes that are ready split off from those that are not.
  for (std::size_t i = 0, count = strands_.size(); i < count; ++i) {
    const Strand waiting = strands_[i];
    const LaneMask lanes = waiting.lanes & ready;
    if (waiting.state != State::in_collective || lanes == 0) continue;
    const Run& run = waiting.frame->function->runs[waiting.run];
    use(*waiting.frame);
    run.last.handler(context_, run.last, lanes);
    strands_[i] = {waiting.frame, run.next, lanes};
    if (lanes != waiting.lanes) strands_.push_back({waiting.frame, waiting.run, waiting.lanes & ~lanes, waiting.state});
  }
  in_collective_ &= ~ready;
}

void Warp::list_waiters(std::vector<Waiter>& waiters) const {
  for (const Strand& strand : strands_) {
    const LineId own = strand.frame->function->runs[strand.run].last.line;
    waiters.push_back({thread(first_lane(strand.lanes)), own == kCallersLine ? strand.frame->call_line : own,
                       strand.state == State::in_collective});
  }
}

}  // namespace warpbook::simulator
