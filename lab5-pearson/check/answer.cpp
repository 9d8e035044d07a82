#include "answer.h"

#include <omp.h>

#include <thread>

#include "csv.h"
#include "machine.h"

namespace {

using lab::csv::counted;

constexpr size_t shown_whole = 16;  // rows or columns

std::string small_matrix(const char* title, size_t rows, size_t columns, int width, auto entry) {
  if (rows > shown_whole || columns > shown_whole) return "";
  std::string lines = lab::text(title, ":");
  for (size_t i = 0; i < rows * columns; ++i) {
    lines += lab::text(i % columns == 0 ? "\n" : "", ' ', std::setw(width), std::setprecision(3),
                       entry(i / columns, i % columns));
  }
  return lines + "\n";
}

std::string describe_network(const lab::Pairs& pairs, size_t edges) {
  const lab::Table& table = pairs.table;
  size_t sparse = 0, constant = 0;
#pragma omp parallel for reduction(+ : sparse, constant) if (table.values.size() > 100000)
  for (size_t i = 0; i < table.rows; ++i) {
    const bool too_few = pairs.has_gap(i) && pairs.present(i) < pairs.rule.min_overlap;
    sparse += too_few;
    constant += !too_few && std::isnan(pairs.coefficient(i, i));
  }
  return lab::text(
      small_matrix(pairs.rule.spearman ? "ranks" : "values", table.rows, table.columns, 8,
                   [&](size_t i, size_t k) { return table.row(i)[k]; }),
      small_matrix("edges", table.rows, table.rows, 1,
                   [&](size_t i, size_t j) { return pairs.rule.accepts(pairs.coefficient(i, j)); }),
      counted(edges, "edge"), " among ", counted(table.rows * (table.rows - 1) / 2, "pair"), "; ",
      counted(constant, "constant row"),
      sparse == 0 ? ""
                  : lab::text(" and ", counted(sparse, "row"), " with fewer than ",
                              pairs.rule.min_overlap, " values"),
      ", with no edges");
}

lab::Format format_of(const lab::Experiment& experiment) {
  const auto& options = experiment.input.options;
  if (options.contains("graphml") || experiment.output_name.ends_with(".graphml")) {
    return lab::Format::graphml;
  }
  return options.contains("edges") ? lab::Format::edges : lab::Format::matrix;
}

// Returns what was checked.
std::string give_answer(lab::Experiment& experiment, const lab::Pairs& pairs, lab::Screen& screen) {
  std::optional<lab::Found> found;
  experiment.answer("", [&](std::ostream& out) {
    lab::NetworkFile file(out, pairs, format_of(experiment));
    found = lab::find_edges(pairs, screen, &file);
  });
  if (!found) found = lab::find_edges(pairs, screen, nullptr);
  experiment.note(describe_network(pairs, found->edges));
  if (found->on_two_columns > 0) {
    experiment.note(
        lab::text("Two shared columns, which always give r = 1 or -1, are all there is to ",
                  counted(found->on_two_columns, "edge"), "; --min-overlap N asks for more."));
  }
  if (found->checked_rows == pairs.table.rows) return "every pair in double precision";
  return lab::text("every edge in double precision, and all the pairs of ", found->checked_rows,
                   " of the ", pairs.table.rows, " rows for lost edges");
}

// Whether the CPU would be done before CUDA has started. A pair with gaps takes six sums.
bool is_quick_on_cpu(double rows, double columns, bool gaps) {
  constexpr double flops_per_core = 4e10, seconds_to_start_cuda = 0.4, columns_per_test = 30;
  const double flops = rows * rows * (columns + columns_per_test) * (gaps ? 6 : 1);
  return flops < flops_per_core * omp_get_max_threads() * seconds_to_start_cuda;
}

}  // namespace

void answer_from_matrix(lab::Experiment& experiment, const lab::Pairs& pairs,
                        const std::vector<size_t>& complete, std::span<const uint8_t> matrix) {
  const bool beyond_ladder = pairs.any_gap() || pairs.rule.absolute;
  std::unique_ptr<lab::Screen> screen;
  bool on_gpu = false;
  if (beyond_ladder && lab::screen_on_cpu != nullptr) {
    on_gpu = !lab::simulated && lab::the_gpu().unusable.empty();
    screen = (on_gpu ? lab::screen_on_gpu : lab::screen_on_cpu)(pairs);
  } else {
    screen = lab::screen_by_matrix(pairs, complete, matrix);
  }
  const auto pairs_of = [](size_t rows) { return rows * (rows - 1) / 2; };
  if (pairs.any_gap()) {
    experiment.note(lab::text(
        "The ladder does the ", pairs_of(complete.size()), " pairs of complete rows. The other ",
        pairs_of(pairs.table.rows) - pairs_of(complete.size()), " are done on the ",
        on_gpu ? "GPU" : "CPU", ", over the columns that both rows have."));
  }
  if (pairs.rule.absolute) experiment.note("The ladder is timed on r, and the answer is for |r|.");
  give_answer(experiment, pairs, *screen);
}

std::jthread start_cuda_for(std::string_view text) {
  constexpr double bytes_per_cell = 7;
  const std::string_view top = text.substr(0, 1 << 20);
  const double line_bytes = double(top.size()) / double(1 + std::ranges::count(top, '\n'));
  const double rows = double(text.size()) / line_bytes;
  if (text.empty() || is_quick_on_cpu(rows, line_bytes / bytes_per_cell, false)) return {};
  return std::jthread([] { lab::the_gpu(); });
}

bool answer_in_bands(lab::Experiment& experiment, const lab::Table& table, lab::Rule rule) {
  if (lab::screen_on_cpu == nullptr) return false;
  const bool cpu_first =
      is_quick_on_cpu(double(table.rows), double(table.columns), table.missing > 0);
  const lab::Pairs pairs(table, rule);
  const auto solve_on = [&](lab::Place place) {
    const bool on_cpu = place == lab::cpu;
    return experiment.solve_with(on_cpu ? "cpu-bands" : "gpu-bands", place, table.rows, [&] {
      return give_answer(experiment, pairs,
                         *(on_cpu ? lab::screen_on_cpu : lab::screen_on_gpu)(pairs));
    });
  };
  return cpu_first ? solve_on(lab::cpu) || solve_on(lab::gpu)
                   : solve_on(lab::gpu) || solve_on(lab::cpu);
}
