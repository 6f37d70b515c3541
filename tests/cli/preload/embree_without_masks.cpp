// Makes Embree say that it was built without ray masks, as conda-forge's Embree 3 is.

#include "kernel/data/embree.h"

ssize_t rtcGetDeviceProperty(RTCDevice /*device*/, RTCDeviceProperty property) {
    return property == RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED ? 1 : 0;
}
