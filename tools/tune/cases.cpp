#include "cases.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tuner {
namespace {

template <std::size_t... Part>
Cases merged(std::index_sequence<Part...> /*parts*/) {
  Cases all = casesOfPart<0>();
  for (const Cases& part : {casesOfPart<Part>()...}) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (part[i].run) all[i] = part[i];
    }
  }
  return all;
}

Cases allCases() { return merged(std::make_index_sequence<parts>{}); }

using Label = std::function<std::string(const Case&)>;

std::string distinct(const Cases& cases, const Label& label) {
  std::string list;
  for (auto one = cases.begin(); one != cases.end(); ++one) {
    const auto isSame = [&](const Case& other) { return label(other) == label(*one); };
    if (std::none_of(cases.begin(), one, isSame)) list.append(list.empty() ? "" : ", ").append(label(*one));
  }
  return list;
}

/// A count that is not compiled in is one that is known only at run time.
bool serves(const Case& one, int taps, const Cases& cases) {
  const auto isCompiledIn = [&](const Case& other) {
    return other.primitive == one.primitive && other.type == one.type && other.taps == taps;
  };
  return one.taps == taps ||
         (one.taps == gpuprim::dynamic_taps && std::none_of(cases.begin(), cases.end(), isCompiledIn));
}

Cases those(const Cases& cases, const std::function<bool(const Case&)>& wanted) {
  Cases kept = cases;
  std::erase_if(kept, std::not_fn(wanted));
  return kept;
}

}  // namespace

std::string primitiveNames() { return distinct(allCases(), &Case::primitive); }

Cases selectCases(const std::string& primitive, const std::string& type, int taps) {
  const Cases named =
      those(allCases(), [&](const Case& one) { return primitive == "all" || one.primitive == primitive; });
  if (named.empty()) {
    throw std::invalid_argument("there is no primitive " + primitive + "; choose all, or one of " + primitiveNames());
  }
  const Cases typed = those(named, [&](const Case& one) { return type.empty() || one.type == type; });
  if (typed.empty()) {
    throw std::invalid_argument(primitive + " has no type " + type + "; choose one of " + distinct(named, &Case::type));
  }
  Cases chosen = those(typed, [&](const Case& one) { return taps == 0 || serves(one, taps, typed); });
  if (chosen.empty()) {
    const auto count = [](const Case& one) { return one.taps == no_taps ? "no" : std::to_string(one.taps); };
    throw std::invalid_argument(primitive + " takes " + distinct(typed, count) + " taps, not " + std::to_string(taps));
  }
  if (!std::ranges::all_of(chosen, [](const Case& one) { return static_cast<bool>(one.run); })) {
    throw std::invalid_argument("this program was built for " GPUPRIM_TUNE_PRIMITIVE
                                " alone; use scripts/tune, or set GPUPRIM_TUNE_PRIMITIVE in CMake");
  }
  return chosen;
}

}  // namespace tuner
