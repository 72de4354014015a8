// Lists and grids of policies, and how a policy is shown.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprim {

/// The policies to try. `+` joins two lists.
template <std::default_initializable... Policies>
struct PolicyList {};

template <class... First, class... Second>
constexpr PolicyList<First..., Second...> operator+(PolicyList<First...> /*first*/, PolicyList<Second...> /*second*/) {
  return {};
}

/// The values that one constant of a PolicyGrid takes.
template <int... Values>
struct Choices {};

struct PolicyConstant {
  std::string name;
  int value = 0;

  friend bool operator==(const PolicyConstant&, const PolicyConstant&) = default;
};

namespace detail {

template <template <int...> class Policy, int... Chosen>
constexpr auto gridOf(Choices<Chosen...> /*chosen*/) {
  return PolicyList<Policy<Chosen...>>{};
}

template <template <int...> class Policy, int... Chosen, int... Next, class... Rest>
constexpr auto gridOf(Choices<Chosen...> /*chosen*/, Choices<Next...> /*next*/, Rest... rest) {
  return (PolicyList<>{} + ... + gridOf<Policy>(Choices<Chosen..., Next>{}, rest...));
}

template <class Named>
const char* signatureNaming() {
  return __PRETTY_FUNCTION__;
}

/// The type as C++ spells it.
template <class T>
std::string typeName() {
  const std::string_view signature = signatureNaming<T>();
  const std::size_t start = signature.find("= ") + 2;
  return std::string(signature.substr(start, signature.rfind(']') - start));
}

/// Those of the library's constants that a policy has, in the order of the ready-made types' arguments.
template <class Policy>
std::vector<PolicyConstant> constantsOf() {
  std::vector<PolicyConstant> constants;
#define GPUPRIM_ADD_CONSTANT(name) \
  if constexpr (requires { int{Policy::name}; }) constants.push_back({#name, int{Policy::name}})
  GPUPRIM_ADD_CONSTANT(threads);
  GPUPRIM_ADD_CONSTANT(packets_per_thread);
  GPUPRIM_ADD_CONSTANT(tile_dim);
  GPUPRIM_ADD_CONSTANT(block_dim_y);
  GPUPRIM_ADD_CONSTANT(tile_cols);
  GPUPRIM_ADD_CONSTANT(tile_rows);
  GPUPRIM_ADD_CONSTANT(cols_per_thread);
  GPUPRIM_ADD_CONSTANT(rows_per_thread);
  GPUPRIM_ADD_CONSTANT(lanes);
  GPUPRIM_ADD_CONSTANT(slices);
  GPUPRIM_ADD_CONSTANT(loads_per_thread);
  GPUPRIM_ADD_CONSTANT(band_rows);
  GPUPRIM_ADD_CONSTANT(taps_in_flight);
  GPUPRIM_ADD_CONSTANT(store_bytes);
  GPUPRIM_ADD_CONSTANT(kernel_rows);
#undef GPUPRIM_ADD_CONSTANT
  return constants;
}

/// As in "tile_dim = 32, block_dim_y = 8".
inline std::string listOf(const std::vector<PolicyConstant>& constants) {
  std::string list;
  for (const PolicyConstant& constant : constants) {
    list.append(list.empty() ? "" : ", ").append(constant.name).append(" = ").append(std::to_string(constant.value));
  }
  return list;
}

}  // namespace detail

/// The PolicyList of every combination of one Choices for each argument of `Policy`. All of them must compile.
template <template <int...> class Policy, class... Axes>
using PolicyGrid = decltype(detail::gridOf<Policy>(Choices<>{}, Axes{}...));

}  // namespace gpuprim
