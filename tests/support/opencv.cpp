#include "support/opencv.hpp"

#if defined(GPUPRIM_TEST_OPENCV)

#include <map>
#include <opencv2/imgproc.hpp>

namespace test::opencv {
namespace {

cv::Mat toMat(const Values& values, int bits) {
  cv::Mat converted;
  const int depth = bits == 8 ? CV_8U : bits == 16 ? CV_16U : CV_32F;
  cv::Mat(values.data).reshape(values.channels, values.rows).convertTo(converted, depth);
  return converted;
}

Values toValues(const cv::Mat& mat) {
  Values values(mat.rows, mat.cols, mat.channels());
  mat.convertTo(cv::Mat(mat.rows, mat.cols, CV_64FC(mat.channels()), values.data.data()), CV_64F);
  return values;
}

int borderType(Border border) {
  CV_Assert(border != Border::constant && border != Border::wrap);
  if (border == Border::replicate) return cv::BORDER_REPLICATE;
  return border == Border::reflect ? cv::BORDER_REFLECT : cv::BORDER_REFLECT_101;
}

int interpolation(const std::string& method) {
  static const std::map<std::string, int> codes{{"NEAREST", cv::INTER_NEAREST},
                                                {"NEAREST_EXACT", cv::INTER_NEAREST_EXACT},
                                                {"LINEAR", cv::INTER_LINEAR},
                                                {"CUBIC", cv::INTER_CUBIC},
                                                {"AREA", cv::INTER_AREA}};
  return codes.at(method);
}

}  // namespace

Values cvtColor(const Values& image, int bits, const std::string& conversion) {
  static const std::map<std::string, int> codes{
      {"BGR2GRAY", cv::COLOR_BGR2GRAY},   {"BGR2YUV", cv::COLOR_BGR2YUV},     {"YUV2BGR", cv::COLOR_YUV2BGR},
      {"BGR2YCrCb", cv::COLOR_BGR2YCrCb}, {"YCrCb2BGR", cv::COLOR_YCrCb2BGR}, {"BGR2XYZ", cv::COLOR_BGR2XYZ},
      {"XYZ2BGR", cv::COLOR_XYZ2BGR},     {"BGR2HSV", cv::COLOR_BGR2HSV},     {"HSV2BGR", cv::COLOR_HSV2BGR},
      {"BGR2HLS", cv::COLOR_BGR2HLS},     {"HLS2BGR", cv::COLOR_HLS2BGR},     {"BGR2Lab", cv::COLOR_BGR2Lab},
      {"Lab2BGR", cv::COLOR_Lab2BGR},     {"BGR2Luv", cv::COLOR_BGR2Luv},     {"Luv2BGR", cv::COLOR_Luv2BGR},
  };
  cv::Mat result;
  cv::cvtColor(toMat(image, bits), result, codes.at(conversion));
  return toValues(result);
}

Values decodeNv12(const Values& luma, const Values& chroma) {
  cv::Mat result;
  cv::cvtColorTwoPlane(toMat(luma, 8), toMat(chroma, 8), result, cv::COLOR_YUV2BGR_NV12);
  return toValues(result);
}

Values sepFilter2D(const Values& image, int bits, const Kernel& row, const Kernel& column, Border border) {
  cv::Mat result;
  cv::sepFilter2D(toMat(image, bits), result, -1, toMat(row.taps, 32), toMat(column.taps, 32),
                  {row.anchorX, column.anchorY}, 0, borderType(border));
  return toValues(result);
}

Values filter2D(const Values& image, int bits, const Kernel& kernel, Border border) {
  cv::Mat result;
  cv::filter2D(toMat(image, bits), result, -1, toMat(kernel.taps, 32), {kernel.anchorX, kernel.anchorY}, 0,
               borderType(border));
  return toValues(result);
}

Values morphology(const Values& image, int bits, bool dilates, const Kernel& element, Border border) {
  cv::Mat result;
  cv::morphologyEx(toMat(image, bits), result, dilates ? cv::MORPH_DILATE : cv::MORPH_ERODE, toMat(element.taps, 8),
                   {element.anchorX, element.anchorY}, 1, borderType(border));
  return toValues(result);
}

Values erode(const Values& image, int bits, int rows, int cols, Border border) {
  return morphology(image, bits, false, {Values(rows, cols, 1, 1), -1, -1}, border);
}

Values dilate(const Values& image, int bits, int rows, int cols, Border border) {
  return morphology(image, bits, true, {Values(rows, cols, 1, 1), -1, -1}, border);
}

Values structuringElement(bool cross, const Kernel& like) {
  return toValues(cv::getStructuringElement(cross ? cv::MORPH_CROSS : cv::MORPH_ELLIPSE,
                                            {like.taps.cols, like.taps.rows}, {like.anchorX, like.anchorY}));
}

Values median(const Values& image, int bits, int size) {
  cv::Mat result;
  cv::medianBlur(toMat(image, bits), result, size);
  return toValues(result);
}

Values bilateral(const Values& image, int diameter, double sigmaColor, double sigmaSpace) {
  cv::Mat result;
  cv::bilateralFilter(toMat(image, 8), result, diameter, sigmaColor, sigmaSpace);
  return toValues(result);
}

Values demosaic(const Values& raw, int red) {
  // OpenCV names a pattern by the second and third pixels of its second row.
  constexpr int codes[]{cv::COLOR_BayerBG2BGR, cv::COLOR_BayerGB2BGR, cv::COLOR_BayerGR2BGR, cv::COLOR_BayerRG2BGR};
  cv::Mat result;
  cv::cvtColor(toMat(raw, 8), result, codes[red]);
  return toValues(result);
}

double otsuThreshold(const Values& image) {
  cv::Mat result;
  return cv::threshold(toMat(image, 8), result, 0, 255, cv::THRESH_OTSU);
}

Values equalizeHist(const Values& image) {
  cv::Mat result;
  cv::equalizeHist(toMat(image, 8), result);
  return toValues(result);
}

Values clahe(const Values& image, double clipLimit, int tiles) {
  cv::Mat result;
  cv::createCLAHE(clipLimit, {tiles, tiles})->apply(toMat(image, 8), result);
  return toValues(result);
}

Values correlationCoefficients(const Values& image, const Values& templ) {
  cv::Mat result;
  cv::matchTemplate(toMat(image, 8), toMat(templ, 8), result, cv::TM_CCOEFF_NORMED);
  return toValues(result);
}

Values blur(const Values& image, int bits, int rows, int cols) {
  cv::Mat result;
  cv::blur(toMat(image, bits), result, {cols, rows});
  return toValues(result);
}

Values adaptiveThreshold(const Values& image, int side, int offset) {
  cv::Mat result;
  cv::adaptiveThreshold(toMat(image, 8), result, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, side, offset);
  return toValues(result);
}

Values resize(const Values& image, int bits, int rows, int cols, const std::string& method) {
  cv::Mat result;
  cv::resize(toMat(image, bits), result, {cols, rows}, 0, 0, interpolation(method));
  return toValues(result);
}

Values resizeBy(const Values& image, int bits, double fx, double fy, const std::string& method) {
  cv::Mat result;
  cv::resize(toMat(image, bits), result, {}, fx, fy, interpolation(method));
  return toValues(result);
}

Values warp(const Values& image, const Values& toSource, int rows, int cols) {
  cv::Mat result;
  const auto function = toSource.rows == 2 ? cv::warpAffine : cv::warpPerspective;
  function(toMat(image, 32), result, cv::Mat(toSource.data).reshape(1, toSource.rows), {cols, rows},
           int{cv::INTER_LINEAR} | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE, {});
  return toValues(result);
}

Values rotationMatrix(double x, double y, double degrees, double scale) {
  return toValues(cv::getRotationMatrix2D(cv::Point2d(x, y), degrees, scale));
}

Values pyramidStep(const Values& image, int bits, int rows, int cols) {
  cv::Mat result;
  const auto function = cols <= image.cols ? cv::pyrDown : cv::pyrUp;
  function(toMat(image, bits), result, {cols, rows}, cv::BORDER_DEFAULT);
  return toValues(result);
}

Values calcHist(const Values& image, int bits, int bins, float low, float high) {
  cv::Mat result;
  cv::calcHist(std::vector{toMat(image, bits)}, {0}, {}, result, {bins}, {low, high});
  return toValues(result.reshape(1, 1));
}

Values dft(const Values& images, int count) {
  const cv::Mat stacked = cv::Mat(images.data).reshape(1, images.rows);
  const int rows = images.rows / count;
  cv::Mat spectra;
  for (int i = 0; i < count; ++i) {
    cv::Mat spectrum;
    cv::dft(stacked.rowRange(i * rows, (i + 1) * rows), spectrum, cv::DFT_COMPLEX_OUTPUT);
    spectra.push_back(spectrum.colRange(0, images.cols / 2 + 1));
  }
  return toValues(spectra);
}

Values cornerHarris(const Values& image, double k) {
  cv::Mat result;
  cv::cornerHarris(toMat(image, 8), result, 3, 3, k);
  return toValues(result);
}

Values cornerMinEigenVal(const Values& image) {
  cv::Mat result;
  cv::cornerMinEigenVal(toMat(image, 8), result, 3);
  return toValues(result);
}

Values canny(const Values& gray, double low, double high, bool l2) {
  cv::Mat edges;
  cv::Canny(toMat(gray, 8), edges, low, high, 3, l2);
  return toValues(edges);
}

Values distanceTransform(const Values& mask) {
  cv::Mat distances;
  cv::distanceTransform(toMat(mask, 8), distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return toValues(distances);
}

Values regionStats(const Values& mask) {
  cv::Mat labels;
  cv::Mat1i stats;
  cv::Mat1d centroids;
  const int count = cv::connectedComponentsWithStats(toMat(mask, 8), labels, stats, centroids, 4, CV_32S, cv::CCL_WU);
  Values table(count - 1, 7);
  for (int label = 1; label < count; ++label) {
    for (int i = 0; i < 7; ++i) table.at(label - 1, i) = i < 5 ? stats(label, (i + 4) % 5) : centroids(label, i - 5);
  }
  return table;
}

std::vector<double> gaussianKernel(int count, double sigma) {
  return toValues(cv::getGaussianKernel(count, sigma)).data;
}

std::vector<double> derivativeKernel(int count, int order) {
  cv::Mat x;
  cv::Mat y;
  cv::getDerivKernels(x, y, order, order == 0 ? 1 : 0, count);
  return toValues(x).data;
}

}  // namespace test::opencv

#endif
