#include "catalog.hpp"

#include <algorithm>
#include <stdexcept>

namespace tuner {
namespace {

template <gpuprim::Pixel T>
void addCases(Cases& all, const char* type) {
  for (const auto family :
       {moveCases<T>, sumCases<T>, stencilCases<T>, separableCases<T>, longSeparableCases<T>, resamplingCases<T>}) {
    for (Case& one : family()) {
      one.type = type;
      all.push_back(one);
    }
  }
}

Cases allCases() {
  Cases all;
  addCases<gpuprim::uchar>(all, "u8");
#if !defined(GPUPRIM_TUNE_SAMPLE)
  addCases<uchar3>(all, "u8x3");
  addCases<float>(all, "f32");
#endif
  return all;
}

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
  return chosen;
}

}  // namespace tuner
