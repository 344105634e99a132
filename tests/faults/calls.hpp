#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>

/// The environment variable FAULT_<name>, which is empty if it is not set.
std::string setting(const std::string& name);

/// Whether FAULT_DEVICE allows a fault on this device.
bool is_chosen(cl_device_id device);
/// Does nothing unless `how` is crash, abort, kill or hang.
void crash_or_hang(const std::string& how);

void plant_in_hardware(const cl_icd_dispatch& driver, cl_icd_dispatch& planted);
/// Wraps the functions in `planted`, or else the driver's, that the settings name.
void plant_in_calls(const cl_icd_dispatch& driver, cl_icd_dispatch& planted);
