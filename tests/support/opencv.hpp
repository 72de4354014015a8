// CPU OpenCV as a second oracle. Defined only with GPUPRIM_TEST_OPENCV; its slow headers stay in one file.
#pragma once

#include <string>
#include <vector>

#include "support/reference.hpp"

namespace test::opencv {

/// `bits` is 8 or 16 for unsigned integers, and 32 for float.
/// `conversion` is the name of a cv::COLOR_ constant, such as "BGR2Lab".
Values cvtColor(const Values& image, int bits, const std::string& conversion);
Values decodeNv12(const Values& luma, const Values& chroma);
Values sepFilter2D(const Values& image, int bits, const Kernel& row, const Kernel& column, Border border);
Values filter2D(const Values& image, int bits, const Kernel& kernel, Border border);
Values erode(const Values& image, int bits, int rows, int cols, Border border);
Values dilate(const Values& image, int bits, int rows, int cols, Border border);
Values morphology(const Values& image, int bits, bool dilates, const Kernel& element, Border border);
/// A cross or an ellipse, with the size and the anchor of `like`.
Values structuringElement(bool cross, const Kernel& like);
Values median(const Values& image, int bits, int size);
Values bilateral(const Values& image, int diameter, double sigmaColor, double sigmaSpace);
/// For a pattern whose red pixel is number `red` of the first 2x2.
Values demosaic(const Values& raw, int red);
double otsuThreshold(const Values& image);
Values equalizeHist(const Values& image);
Values clahe(const Values& image, double clipLimit, int tiles);
Values correlationCoefficients(const Values& image, const Values& templ);
Values blur(const Values& image, int bits, int rows, int cols);

// These take bytes, and use blocks of 3x3.
Values cornerHarris(const Values& image, double k);
Values cornerMinEigenVal(const Values& image);

/// Of bytes, by the mean of a square.
Values adaptiveThreshold(const Values& image, int side, int offset);

/// `method` is the name of a cv::INTER_ constant, such as "AREA".
Values resize(const Values& image, int bits, int rows, int cols, const std::string& method);
Values resizeBy(const Values& image, int bits, double fx, double fy, const std::string& method);
/// Bilinear, with a replicated border. `toSource` is 2x3 or 3x3.
Values warp(const Values& image, const Values& toSource, int rows, int cols);
Values rotationMatrix(double x, double y, double degrees, double scale);
Values pyramidStep(const Values& image, int bits, int rows, int cols);
Values calcHist(const Values& image, int bits, int bins, float low, float high);
/// The half spectra of `count` stacked images, in float64.
Values dft(const Values& images, int count);
Values canny(const Values& gray, double low, double high, bool l2);
/// Exact, and only for a mask that has a zero.
Values distanceTransform(const Values& mask);
/// A row for each label from 1: area, left, top, width, height, and the centroid's x and y. Labels are 4-way.
Values regionStats(const Values& mask);
std::vector<double> gaussianKernel(int count, double sigma);

/// A count of -1 stands for Scharr.
std::vector<double> derivativeKernel(int count, int order);

}  // namespace test::opencv
