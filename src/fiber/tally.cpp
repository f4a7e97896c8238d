#include "fiber/tally.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exactmarkov::fiber {
namespace {

constexpr std::uint64_t kBatches = 128;
constexpr std::uint64_t kTraceLength = 2048;
constexpr std::size_t kSampleSize = 8192;
// How far, in nats, a weight may exceed the unit before the unit is raised.
constexpr double kHeadroom = 50;

}  // namespace

BatchTally::BatchTally(std::vector<Tie> ties, std::uint64_t draws)
    : ties_(std::move(ties)),
      draws_(draws),
      batch_count_(std::min(draws, kBatches)),
      trace_step_(std::max<std::uint64_t>(1, draws / kTraceLength)) {}

void BatchTally::add(const double* values, std::size_t draws) {
  const std::size_t width = ties_.size();
  for (std::uint64_t i = trace_step_ - 1 - seen_ % trace_step_; i < draws; i += trace_step_) {
    batches_.trace_at.push_back(static_cast<double>(seen_ + i + 1));
    batches_.trace.insert(batches_.trace.end(), values + i * width, values + (i + 1) * width);
  }
  while (draws > 0) {
    if (seen_ == batch_end_) {
      batch_end_ = (batches_.size.size() + 1) * draws_ / batch_count_;
      batches_.size.push_back(static_cast<double>(batch_end_ - seen_));
      origin_.insert(origin_.end(), values, values + width);
      for (auto* sums : {&batches_.greater, &batches_.less, &batches_.mean, &batches_.squares}) {
        sums->resize(origin_.size());
      }
    }
    const std::size_t taken = std::min<std::uint64_t>(draws, batch_end_ - seen_);
    add_to_batch(values, taken);
    values += taken * width;
    draws -= taken;
    seen_ += taken;
  }
}

void BatchTally::add_to_batch(const double* values, std::size_t draws) {
  const std::size_t width = ties_.size();
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t at = origin_.size() - width + column;
    const Tie tie = ties_[column];
    const double origin = origin_[at];
    std::int64_t greater = 0;
    std::int64_t less = 0;
    double sum = batches_.mean[at];
    double squares = batches_.squares[at];
    for (std::size_t i = 0; i < draws; ++i) {
      const double value = values[i * width + column];
      greater += value >= tie.low ? 1 : 0;
      less += value <= tie.high ? 1 : 0;
      sum += value - origin;
      squares += (value - origin) * (value - origin);
    }
    batches_.greater[at] += static_cast<double>(greater);
    batches_.less[at] += static_cast<double>(less);
    batches_.mean[at] = sum;
    batches_.squares[at] = squares;
  }
}

Batches BatchTally::finish() {
  for (std::size_t at = 0; at < origin_.size(); ++at) {
    const double sum = batches_.mean[at];
    const double shift = sum / batches_.size[at / ties_.size()];
    batches_.squares[at] = std::max(0.0, batches_.squares[at] - sum * shift);
    batches_.mean[at] = origin_[at] + shift;
  }
  return std::move(batches_);
}

Census::Census(CensusPlan plan) : plan_(std::move(plan)) {
  result_.greater.resize(plan_.ties.size());
  result_.less.resize(plan_.ties.size());
}

bool Census::count(double log_weight, const double* values) {
  if (result_.size == 0) log_scale_ = log_weight;
  if (log_weight > log_scale_ + kHeadroom) rescale(log_weight);
  const double weight = log_weight == log_scale_ ? 1 : std::exp(log_weight - log_scale_);
  const std::size_t width = plan_.ties.size();
  total_ += weight;
  for (std::size_t column = 0; column < width; ++column) {
    if (values[column] >= plan_.ties[column].low) result_.greater[column] += weight;
    if (values[column] <= plan_.ties[column].high) result_.less[column] += weight;
  }
  // Priority sampling (Duffield, Lund and Thorup 2007) keeps the largest weight / uniform.
  const double uniform = 1 - random_.uniform();
  if (width > 0 && weight > threshold_ * uniform) {
    sample_.push_back({weight / uniform, weight, {values, values + width}});
    if (sample_.size() == 2 * kSampleSize) shrink_sample();
  }
  if (++result_.size > plan_.max_size) result_.complete = false;
  return result_.complete;
}

void Census::rescale(double log_scale) {
  const double factor = std::exp(log_scale_ - log_scale);
  log_scale_ = log_scale;
  total_ *= factor;
  threshold_ *= factor;
  for (double& tail : result_.greater) tail *= factor;
  for (double& tail : result_.less) tail *= factor;
  for (Sampled& sampled : sample_) {
    sampled.priority *= factor;
    sampled.weight *= factor;
  }
}

void Census::shrink_sample() {
  if (sample_.size() <= kSampleSize) return;
  std::nth_element(sample_.begin(), sample_.begin() + kSampleSize, sample_.end(),
                   [](const Sampled& a, const Sampled& b) { return a.priority > b.priority; });
  threshold_ = sample_[kSampleSize].priority;
  sample_.resize(kSampleSize);
}

CensusResult Census::finish() {
  shrink_sample();
  for (double& tail : result_.greater) tail /= total_;
  for (double& tail : result_.less) tail /= total_;
  for (double& weight : result_.probability) weight = std::exp(weight - log_scale_) / total_;
  for (const Sampled& sampled : sample_) {
    result_.sample.insert(result_.sample.end(), sampled.values.begin(), sampled.values.end());
    result_.sample_weight.push_back(std::max(sampled.weight, threshold_) / total_);
  }
  return std::move(result_);
}

}  // namespace exactmarkov::fiber
