#pragma once

#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace hoarfrost::testing {

// Runs a RapidCheck property on the same cases every time.
template <class Property>
void expect_property(const Property& property) {
    rc::detail::TestParams settings;
    settings.seed = 20260101;
    settings.maxSuccess = 200;
    rc::detail::TestListenerAdapter quiet;
    const std::unordered_map<std::string, rc::detail::Reproduce> replays;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, settings, quiet, replays);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace hoarfrost::testing
