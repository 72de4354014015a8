// All of gpuprim that needs only the CUDA toolkit's headers. Single headers compile faster.
#pragma once

#include <gpuprim/functional/cast.hpp>
#include <gpuprim/functional/color.hpp>
#include <gpuprim/functional/threshold.hpp>
#include <gpuprim/grid/copy.hpp>
#include <gpuprim/grid/filter.hpp>
#include <gpuprim/grid/transpose.hpp>
#include <gpuprim/ptr2d/batch.hpp>
#include <gpuprim/ptr2d/border.hpp>
#include <gpuprim/ptr2d/constant.hpp>
#include <gpuprim/ptr2d/glob.hpp>
#include <gpuprim/ptr2d/mask.hpp>
#include <gpuprim/ptr2d/mat.hpp>
#include <gpuprim/ptr2d/transform.hpp>
#include <gpuprim/ptr2d/window.hpp>
#include <gpuprim/ptr2d/zip.hpp>
#include <gpuprim/util/vec_math.hpp>
