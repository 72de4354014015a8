// A ranking as text: a table to read, and a header for GPUPRIM_TUNING_HEADER.
#pragma once

#include <cstdio>
#include <gpuprim/tune/ranking.hpp>
#include <string>
#include <vector>

namespace gpuprim {

/// One line for each policy, best first. The spread is the distance between the quartiles.
inline std::string rankingTable(const Ranking& ranking) {
  constexpr const char* verdicts[] = {"faster", "level", "slower", "skipped", "WRONG"};
  std::string table = "   time us  spread us  speed-up  verdict  policy\n";
  for (const Trial& trial : ranking.trials) {
    const Timing& timing = trial.timing;
    const char* verdict = trial.isDefault ? "default" : verdicts[static_cast<int>(trial.verdict)];
    char figures[128];
    if (timing.median > 0) {
      std::snprintf(figures, sizeof(figures), "%10.2f %10.2f %9.3f  %-7s  ", timing.median,
                    timing.upperQuartile - timing.lowerQuartile, ranking.baseline().timing.median / timing.median,
                    verdict);
    } else {
      std::snprintf(figures, sizeof(figures), "%10s %10s %9s  %-7s  ", "-", "-", "-", verdict);
    }
    table.append(figures).append(trial.constants.empty() ? trial.name : detail::listOf(trial.constants));
    table.append(trial.problem.empty() ? "" : ": ").append(trial.problem).append("\n");
  }
  return table;
}

/// The constants that a trait is to have. With none, it stays as it is.
struct TunedDefault {
  std::string trait;
  std::vector<PolicyConstant> constants;
};

/// Gives `Trait`, such as `TransposeTuning<float>`, the best policy of a ranking.
template <class Trait>
TunedDefault tunedDefault(const Ranking& ranking) {
  return {detail::typeName<Trait>(), ranking.best().constants};
}

/// The text of a header that specialises each trait. `origin` becomes a comment: name the GPU and the sizes there.
inline std::string tuningHeader(const std::vector<TunedDefault>& defaults, const std::string& origin) {
  std::string text = "// gpuprim tuning header, format 1. Name it in GPUPRIM_TUNING_HEADER.\n// ";
  // Either of these would let the comment spill over.
  for (const char character : origin)
    text += character == '\n' || character == '\r' || character == '\\' ? ' ' : character;
  // The header is read before the methods of ResizeTuning are defined.
  text += "\n#pragma once\n\nnamespace gpuprim {\nstruct Nearest;\nstruct Linear;\nstruct Cubic;\nstruct Area;\n";
  text += "}  // namespace gpuprim\n";
  for (const TunedDefault& tuned : defaults) {
    if (tuned.constants.empty()) continue;
    text.append("\ntemplate <>\nstruct ").append(tuned.trait).append(" {\n  static constexpr int ");
    text.append(detail::listOf(tuned.constants)).append(";\n};\n");
  }
  return text;
}

}  // namespace gpuprim
