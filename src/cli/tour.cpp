// The first thing that a newcomer runs. Every figure in it is counted as it runs, or read from recorded timings.
#include <fmt/format.h>

#include <cmath>
#include <future>
#include <thread>

#include "cli/answer.hpp"
#include "cli/print_findings.hpp"
#include "course/judge.hpp"
#include "course/png.hpp"
#include "course/progress.hpp"
#include "course/recorded_timings.hpp"
#include "harness/rates.hpp"
#include "runtime/scratch_folder.hpp"

namespace warpbook::cli {
namespace {

namespace fs = std::filesystem;
using course::format_figure;
using course::Judgement;

void expect(bool holds, std::string_view what) {
  if (!holds) {
    throw std::runtime_error(fmt::format("the tour expected {}. `./warpbook doctor` may say why it did not", what));
  }
}

double figure(const Judgement& judgement, std::string_view budget) {
  const course::Measure* measure = judgement.measure_of(budget);
  expect(measure != nullptr, "a solution to give right answers");
  return measure->value;
}

/// Of the first launch of the case that a budget was counted on.
const analysis::Counts& counts(const Judgement& judgement, std::string_view budget) {
  figure(judgement, budget);
  const auto trial = std::ranges::find_if(judgement.trials, [&](const course::Trial& t) {
    return t.spec == judgement.measure_of(budget)->spec && t.build == runtime::Build::optimised;
  });
  return trial->record.launches.at(0).report.counts;
}

runtime::Record run_example(const fs::path& source) {
  const runtime::ScratchFolder folder;
  const runtime::Recipe recipe{.sources = {source}};
  expect(runtime::compile(recipe, runtime::Build::optimised, folder / "example").succeeded,
         source.string() + " to compile");
  runtime::SourceNames names(recipe);
  runtime::Session session({.executable = folder / "example", .names = &names});
  runtime::serve(session, {.log = folder / "log"});
  return std::move(session.record());
}

class Tour {
 public:
  Tour() : workbook_(workbook_root()), recorded_(course::read_recorded_timings(workbook_)) {}

  void run() {
    out_.line("warpbook: a tour of the course", Style::strong);
    paragraph(
        "nvcc now compiles real CUDA kernels, and a simulator runs them warp by warp on your CPU. It counts what a "
        "GPU's profiler would count, and watches every access.");
    // Each matmul solution is judged as the answer to the next lab, to show what that lab is about.
    auto naive = start_judging("matmul-tiled", "matmul-naive");
    auto tiled = start_judging("matmul-prefetch", "matmul-tiled");
    auto prefetch = start_judging("matmul-prefetch", "matmul-prefetch");
    auto race = start([this] { return run_example(workbook_.root() / "labs" / "tour" / "missing_barrier.cu"); });
    auto init = start_judging("noise-init", "noise-init");
    auto rgba = start_judging("noise-rgba", "noise-rgba");
    auto philox = start_judging("noise-philox", "noise-philox");

    const Judgement tiled_result = finish(tiled);
    show_tiling(finish(naive), tiled_result);
    show_prefetching(tiled_result, finish(prefetch));
    show_race(finish(race));
    show_noise(finish(init), finish(rgba), finish(philox));
    show_next_steps();
  }

 private:
  template <class Job>
  std::future<std::invoke_result_t<Job>> start(const Job& job) {
    return std::async(std::launch::async, [this, job, ticket = tickets_++] {
      // In order, and no more at once than there are cores, so that the first parts are ready first.
      for (unsigned done = finished_; ticket >= done + cores_; done = finished_) finished_.wait(done);
      const auto release = [](std::atomic<unsigned>* finished) {
        ++*finished;
        finished->notify_all();
      };
      const std::unique_ptr<std::atomic<unsigned>, decltype(release)> on_exit(&finished_, release);
      return job();
    });
  }

  std::future<Judgement> start_judging(std::string_view lab, const std::string& solved) {
    const fs::path source = choose_answer(workbook_, {.lab = solved, .source = {}, .solution = true}).source;
    return start([&lab = workbook_.lab(lab), source] {
      return course::judge(lab, source, {.seed = course::fresh_seed(), .thorough = false});
    });
  }

  template <class T>
  T finish(std::future<T>& job) {
    out_.status("  compiling and simulating");
    return job.get();
  }

  void heading(std::string_view text) {
    out_.line();
    out_.line(text, Style::strong);
  }

  void paragraph(std::string_view text) { out_.labelled("", Style::plain, text); }

  [[nodiscard]] std::string recorded(std::string_view lab, std::string_view step) const {
    const course::RecordedTiming* timing = course::find_largest(recorded_, lab, step);
    return timing != nullptr ? harness::describe_time(timing->seconds, {.flops = timing->work.flops}) : "-";
  }

  void credit_recording(std::string_view lab, std::string_view step) {
    if (const course::RecordedTiming* timing = course::find_largest(recorded_, lab, step)) {
      out_.line(fmt::format("  * recorded on an {} with {}", timing->gpu, harness::to_text(timing->sizes)),
                Style::faint);
    }
  }

  void show_verdict(std::string_view who, const Judgement& judgement, std::string_view budget) {
    expect(!judgement.failures.empty() && judgement.failures.front().check == budget,
           std::string(who) + " to miss a budget");
    paragraph(fmt::format("Both give the right product. But handed in for the next lab, {} fails:", who));
    out_.labelled("error", Style::bad, judgement.failures.front().message, 4);
  }

  void show_tiling(const Judgement& naive, const Judgement& tiled) {
    heading("1. Matrix multiplication: from naive to tiled");
    const auto row = [&](const char* name, const Judgement& judgement, const char* lab) -> Terminal::Row {
      const analysis::Counts& c = counts(judgement, "global-words");
      return {name, format_figure(figure(judgement, "global-words")), analysis::with_commas(c.global_load_requests),
              analysis::with_commas(c.global_load_sectors), recorded(lab, "matmul")};
    };
    out_.table({{"", "global words per output", "load requests", "32-byte sectors", "time*"},
                row("naive", naive, "matmul-naive"),
                row("tiled", tiled, "matmul-tiled")},
               "lrrrr");
    credit_recording("matmul-tiled", "matmul");
    paragraph(fmt::format("Tiles in shared memory cut the loads to 1/{} (counted with {}).",
                          format_figure(figure(naive, "global-words") / figure(tiled, "global-words")),
                          harness::to_text(tiled.measure_of("global-words")->spec->sizes)));
    show_verdict("the naive kernel", naive, "global-words");
  }

  void show_prefetching(const Judgement& tiled, const Judgement& prefetch) {
    heading("2. Prefetching: the same loads, started earlier");
    expect(prefetch.verdict == course::Verdict::pass, "the prefetching solution to pass");
    const auto row = [&](const char* name, const Judgement& judgement, const char* lab) -> Terminal::Row {
      return {name, format_figure(figure(judgement, "global-words")), format_figure(figure(judgement, "overlap")) + "%",
              recorded(lab, "matmul")};
    };
    out_.table({{"", "global words per output", "loads that overlap arithmetic", "time*"},
                row("tiled", tiled, "matmul-tiled"),
                row("prefetch", prefetch, "matmul-prefetch")},
               "lrrr");
    credit_recording("matmul-prefetch", "matmul");
    paragraph("The overlap saves time only while a multiprocessor has no other warp to run, and an H100 has many.");
    show_verdict("the tiled kernel", tiled, "overlap");
  }

  void show_race(const runtime::Record& record) {
    heading("3. A race, caught at its line");
    paragraph("This kernel lacks a barrier. On a GPU it may give the right answer for a long time.");
    out_.line();
    expect(!record.findings.empty() && record.findings.front().kind == analysis::FindingKind::race, "to find a race");
    print_findings(out_, record.findings);
  }

  void show_noise(const Judgement& init, const Judgement& rgba, const Judgement& philox) {
    heading("4. Noise, from NVIDIA's own cuRAND");
    for (const Judgement* judgement : {&init, &rgba, &philox}) {
      expect(judgement->verdict == course::Verdict::pass, "the noise solutions to pass");
    }
    const auto frame_row = [&](const char* name, const Judgement& judgement, const char* lab,
                               std::string_view budget) -> Terminal::Row {
      const analysis::Counts& c = counts(judgement, budget);
      const harness::Case image{.sizes = judgement.measure_of(budget)->spec->sizes};
      const auto per_pixel = [&](std::uint64_t count) {
        return format_figure(
            std::round(static_cast<double>(count) / static_cast<double>(image.size("width") * image.size("height"))));
      };
      return {name, per_pixel(c.thread_instructions), per_pixel(c.global_load_bytes + c.global_store_bytes),
              recorded(lab, "frame")};
    };
    out_.table({{"", "instructions per pixel", "bytes per pixel", "time*"},
                {"set up XORWOW, a subsequence each", format_figure(std::round(figure(init, "subsequence-cost"))), "",
                 recorded("noise-init", "subsequences")},
                {"set up XORWOW, a seed each", format_figure(std::round(figure(init, "seed-cost"))), "",
                 recorded("noise-init", "seeds")},
                frame_row("an RGBA frame from those states", rgba, "noise-rgba", "state-bytes"),
                frame_row("an RGBA frame from Philox, no set-up", philox, "noise-philox", "frame-cost")},
               "lrrr");
    credit_recording("noise-rgba", "frame");
    const fs::path path = workbook_.state_folder() / "pictures" / "tour-noise.png";
    course::write_png(*philox.picture(), path);
    out_.line("  The Philox frame is in " + display_path(path));
  }

  void show_next_steps() {
    heading("Your turn");
    const course::Lab* next = course::Progress(workbook_).current();
    if (next != nullptr) out_.line(fmt::format("  Edit {}", display_path(next->starter)));
    out_.line("  ./warpbook check         judges your answer, and says what to try");
    out_.line("  ./warpbook list          shows all the labs");
    out_.line("  ./warpbook run FILE.cu   runs any CUDA program on the simulator");
  }

  Terminal out_{stdout};
  course::Workbook workbook_;
  std::vector<course::RecordedTiming> recorded_;
  unsigned cores_ = std::max(std::thread::hardware_concurrency(), 1U);
  unsigned tickets_ = 0;
  std::atomic<unsigned> finished_{0};
};

}  // namespace

int tour() {
  Tour().run();
  return kPassed;
}

}  // namespace warpbook::cli
