// The arithmetic of vector.asc as plain loops, with no copies and no checks. It takes the same arguments.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

using Values = std::vector<float>;
constexpr size_t row = 1024;

[[gnu::noinline]] void add(const Values& x, const Values& y, Values& z) {
    std::transform(x.begin(), x.end(), y.begin(), z.begin(), std::plus());
}

[[gnu::noinline]] void softmax(const Values& x, Values& z) {
    for (size_t first = 0; first < x.size(); first += row) {
        const float* scores = &x[first];
        float *weights = &z[first], largest = *std::max_element(scores, scores + row), total = 0;
        for (size_t i = 0; i < row; ++i) {
            total += weights[i] = std::exp(scores[i] - largest);
        }
        std::transform(weights, weights + row, weights, [scale = 1 / total](float weight) { return weight * scale; });
    }
}

int main(int, char** arguments) {
    std::string kernel = arguments[1];
    Values x(std::stoul(arguments[2]));
    for (size_t i = 0; i < x.size(); ++i) {
        x[i] = i % 2;
    }
    Values y = x, z = x;
    for (int launches = std::stoi(arguments[3]); launches; --launches) {
        kernel == "add" ? add(x, y, z) : softmax(x, z);
    }
    float expected = kernel == "add" ? 2 : 2 / (1 + std::exp(-1.0f)) / row;
    return std::fabs(z.back() / expected - 1) > 1e-4;
}
