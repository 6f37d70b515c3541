#pragma once

#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace hoarfrost::testing {

// Runs a RapidCheck property on the same cases every time.
template <class Property>
void expect_property(const Property& property) {
    rc::detail::TestParams settings;
    settings.seed = 20260101;
    settings.maxSuccess = 200;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, settings);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

}  // namespace hoarfrost::testing
