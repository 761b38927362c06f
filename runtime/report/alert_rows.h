// This makes the rows of `alerts`.

#pragma once

#include "runtime/operations/alerts.h"
#include "runtime/report/json_values.h"

namespace pwc::report {

Json delivery_row(const store::DeliveryRecord& delivery);
Json alert_row(const operations::AlertRow& row);

}  // namespace pwc::report
