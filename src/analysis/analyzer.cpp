#include "analysis/analyzer.hpp"

#include <chrono>
#include <deque>

#include "analysis/bank_counter.hpp"
#include "analysis/barrier_check.hpp"
#include "analysis/bounds_check.hpp"
#include "analysis/divergence_counter.hpp"
#include "analysis/race_check.hpp"
#include "analysis/repeat_counter.hpp"
#include "analysis/sector_counter.hpp"
#include "analysis/staging_counter.hpp"
#include "analysis/stops.hpp"
#include "analysis/storing_thread_counter.hpp"
#include "analysis/uninitialized_check.hpp"
#include "analysis/work_counter.hpp"

namespace warpbook::analysis {
namespace {

/// The observers of one live block, and their notebook.
struct Team {
  Notebook notebook;
  std::vector<std::unique_ptr<Check>> checks{};
  std::vector<simulator::Observer*> observers{};

  template <class T, class... Arguments>
  void add(Arguments&&... arguments) {
    observers.push_back(
        checks.emplace_back(std::make_unique<T>(notebook, std::forward<Arguments>(arguments)...)).get());
  }
};

/// A read that comes too early finds junk as a matter of course, and the race is the cause to tell.
bool follows_from_a_race(const Cause& cause, const Notebook& notebook) {
  return cause.kind == FindingKind::uninitialized && std::ranges::any_of(notebook.entries(), [&](const auto& entry) {
           const Cause& race = entry.first;
           return race.kind == FindingKind::race && race.variant == 0 && race.space == cause.space &&
                  race.region == cause.region && (race.line == cause.line || race.other_line == cause.line);
         });
}

void write_report(const Notebook& notebook, const Describer& describer, LaunchReport& report) {
  notebook.for_each_row([&](LineId line, u32 allocation, const Counts& counts) {
    report.rows.push_back({describer.line(line), allocation, counts});
    report.counts += counts;
  });
  for (const auto& [cause, entry] : notebook.entries()) {
    if (follows_from_a_race(cause, notebook)) continue;
    Finding finding = entry.writer(describer);
    finding.cases = entry.cases;
    finding.blocks = entry.blocks;
    fold_into(report.findings, std::move(finding));
  }
  std::ranges::stable_sort(report.findings, {},
                           [](const Finding& finding) { return std::tie(finding.severity, finding.where); });
}

}  // namespace

LaunchReport Analyzer::run(simulator::Launch launch, const simulator::Program& program,
                           const std::function<bool(const Region&)>& wants_extents) {
  const auto start = std::chrono::steady_clock::now();
  const std::size_t lines = program.lines().size();
  std::optional<GridHistory> history;
  if (depth_ != Depth::none) history.emplace(StampFormat(launch.grid.volume(), lines));
  RegionTable<Footprint> footprints;
  std::deque<Team> teams;
  if (depth_ == Depth::traced) launch.workers = 1;
  launch.make_observers = [&] {
    Team& team = teams.emplace_back(Notebook(lines));
    team.add<BoundsCheck>();
    if (history) {
      team.add<BarrierCheck>();
      team.add<RaceCheck>(*history, launch.kernel->static_shared_bytes() + launch.dynamic_shared_bytes);
      team.add<UninitializedCheck>(definedness_, launch);
      team.add<WorkCounter>();
      team.add<DivergenceCounter>();
      team.add<SectorCounter>();
      team.add<BankCounter>();
    }
    if (depth_ == Depth::traced) {
      team.add<StagingCounter>(launch);
      team.add<RepeatCounter>(footprints);
      team.add<StoringThreadCounter>();
    }
    return team.observers;
  };

  const Describer describer(launch, program, names_);
  LaunchReport report{.kernel = describer.kernel(), .grid = launch.grid, .block = launch.block};
  report.result = simulator::run(launch, memory_);
  if (history) {
    for (const auto& [id, touched] : history->allocations.entries()) {
      const Region& region = memory_.regions()[id - 1];
      definedness_.of(region).extend_prefix();
      if (wants_extents && wants_extents(region)) report.extents[id] = extents_of(*touched, region.size);
    }
    history.reset();
  }
  for (const auto& [id, footprint] : footprints.entries()) footprint->collect_written_words(stored_words_);
  Notebook notebook(lines);
  for (Team& team : teams) notebook.absorb(team.notebook);
  report.simulation_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  write_report(notebook, describer, report);
  if (report.result.stop) report.findings.push_back(explain(*report.result.stop, launch, describer));
  return report;
}

}  // namespace warpbook::analysis
