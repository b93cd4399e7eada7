// The system's gtest, with a listener that makes each failed check a finding.
#pragma once

#if !__has_include_next(<gtest/gtest.h>)
#error "this test needs gtest: apt install libgtest-dev, or dnf install gtest-devel"
#else
#include_next <gtest/gtest.h>

#include "asc_sim/calls/cpu_debug.h"

namespace asc_sim {

class FailureListener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& test) override {
        name_ = std::string(test.test_suite_name()) + "." + test.name();
    }

    void OnTestEnd(const testing::TestInfo&) override { name_.clear(); }

    void OnTestPartResult(const testing::TestPartResult& result) override {
        if (result.failed()) {
            note_failed_test(name_.c_str(), result.summary());
        }
    }

    std::string name_;
};

inline const bool listens_to_tests = (testing::UnitTest::GetInstance()->listeners().Append(new FailureListener), true);

}  // namespace asc_sim
#endif
