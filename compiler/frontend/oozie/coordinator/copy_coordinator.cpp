#include "compiler/frontend/oozie/coordinator/copy_coordinator.h"

#include <algorithm>
#include <utility>

namespace pwc::frontend::oozie::coordinator {
namespace {

// Oozie refuses a time that is written in another offset than the server's.
void put_times_in_processing_zone(ir::Markup& element, const ProcessingZone& processing_zone) {
  constexpr std::size_t digits_size = std::string_view("2025-01-31T09:00").size();
  std::string& text = element.text;

  for (std::size_t at = 0; at + digits_size < text.size(); ++at) {
    const std::size_t size = digits_size + (text[at + digits_size] == 'Z' ? 1 : 5);
    const bool is_whole =
        text.size() == size || (at > 0 && (text[at - 1] == '\'' || text[at - 1] == '"'));

    if (const auto time = is_whole ? parse_timestamp(text.substr(at, size)) : std::nullopt) {
      text.replace(at, size, processing_zone.format(time->instant));
    }
  }
}

std::vector<ir::Markup> copy_events(const std::vector<Event>& events,
                                    const ProcessingZone& processing_zone,
                                    std::vector<ir::OozieDataset>& datasets) {
  std::vector<ir::Markup> copies;

  for (const Event& original : events) {
    const Dataset& dataset = *original.dataset;
    ir::Markup& event = copies.emplace_back(copy::markup_of(*original.element));

    for (auto& [name, value] : event.attributes) {
      value = name == "dataset" ? dataset.name : value;
    }
    for (ir::Markup& instance : event.children) {
      put_times_in_processing_zone(instance, processing_zone);
    }

    if (dataset.instances &&
        std::ranges::count(datasets, dataset.name, &ir::OozieDataset::name) == 0) {
      datasets.push_back({dataset.name, *dataset.instances, dataset.zone,
                          dataset.uri_template.word(), dataset.done_flag});
    }
  }
  return copies;
}

}  // namespace

void copy_last_job(const ParsedCoordinator& parsed, copy::WorkflowStart workflow) {
  const StartedCoordinator& start = parsed.start;
  const Timetable& timetable = parsed.timetable;
  const DocumentLoader& loader = start.submission->loader;

  const xml::Element& root = *start.coordinator;
  const std::string& own_name = root.attribute("name").value;

  ir::OozieCoordinator coordinator{
      .name = own_name.find("${") == std::string::npos ? own_name : start.name.word(),
      .clock = timetable.processing_zone.offset,
      .zone = timetable.zone,
      .is_critical = start.is_critical,
      .logic = copy::markup_of(root["input-logic"]).children,
      .configuration = copy::markup_of(root["action"]["workflow"]["configuration"]).children};

  coordinator.inputs = copy_events(parsed.inputs, timetable.processing_zone, coordinator.datasets);
  coordinator.outputs =
      copy_events(parsed.outputs, timetable.processing_zone, coordinator.datasets);
  if (const xml::Element* sla = root["action"].find("info")) {
    coordinator.sla = copy::markup_of(*sla);
  }

  coordinator.application = copy::application_of(root, start.configuration, std::move(workflow),
                                                 *start.submission, coordinator.configuration);

  const auto job = static_cast<plan::JobId>(loader.context.program.plan().jobs.size() - 1);
  loader.context.program.oozie_sources().coordinators.emplace(job, std::move(coordinator));
}

}  // namespace pwc::frontend::oozie::coordinator
