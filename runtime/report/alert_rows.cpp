#include "runtime/report/alert_rows.h"

namespace pwc::report {

Json delivery_row(const store::DeliveryRecord& delivery) {
  const Json time = json_time(delivery.time);

  return Json::object_t{{"channel", store::name_of(delivery.channel)},
                        {"delivered", delivery.is_delivered ? time : Json()},
                        {"next_try", delivery.is_delivered ? Json() : time},
                        {"failures", delivery.failures},
                        {"problem", json_text(delivery.problem)}};
}

Json alert_row(const operations::AlertRow& row) {
  const store::AlertRecord& alert = row.alert;

  Json deliveries = Json::array();
  for (const store::DeliveryRecord& delivery : row.deliveries) {
    deliveries.push_back(delivery_row(delivery));
  }

  return Json::object_t{{"event", store::name_of(alert.kind)},
                        {"id", alert.run},
                        {"alert", alert.id},
                        {"project", json_text(row.project)},
                        {"time", json_time(alert.raised)},
                        {"summary", alert.summary},
                        {"text", alert.text},
                        {"for_contacts", !alert.audience.empty()},
                        {"delivered", row.is_delivered()},
                        {"deliveries", std::move(deliveries)}};
}

}  // namespace pwc::report
