#include "compiler/frontend/oozie/xml/schemas.h"

#include <array>

namespace pwc::frontend::oozie::xml {
namespace {

constexpr auto in_common = std::to_array<ElementDeclaration>({
    {"configuration", "0", "property+"},
    {"property", "0", "name value description?"},
    {"parameters", "0", "property+"},
    {"parameters/property", "0", "name value? description?"},
    {"prepare", "0", "delete* mkdir*"},
    {"delete", "0", "", "path"},
    {"mkdir", "0", "", "path"},
    {"capture-output", "0", ""},
    {"launcher", "0", "memory.mb|vcores|java-opts|env|queue|sharelib|view-acl|modify-acl*"},
});

constexpr auto in_coordinator = std::to_array<ElementDeclaration>({
    {"coordinator-app", "0.1", "controls? datasets? input-events? output-events? action",
     "name frequency start end timezone"},
    {"coordinator-app", "0.4",
     "parameters? controls? datasets? input-events? output-events? action",
     "name frequency start end timezone"},
    {"coordinator-app", "0.5",
     "parameters? controls? datasets? input-events? input-logic? output-events? action",
     "name frequency start end timezone"},
    {"controls", "0.1", "timeout? concurrency? execution?"},
    {"controls", "0.2", "timeout? concurrency? execution? throttle?"},
    {"datasets", "0.1", "include* dataset|async-dataset*"},
    {"dataset", "0.1", "uri-template done-flag?", "name:name frequency initial-instance timezone"},
    {"async-dataset", "0.1", "uri-template", "name:name sequence-type initial-version"},
    {"input-events", "0.1", "data-in+"},
    {"input-events", "0.5", "and|or|data-in*"},
    {"input-events/data-in", "0.1", "instance* start-instance? end-instance?", "name:name dataset"},
    {"output-events", "0.1", "data-out+"},
    {"data-out", "0.1", "instance", "name:name dataset"},
    {"data-out", "0.4", "instance", "name:name dataset nocleanup:flag?"},
    {"input-logic", "0.5", "and|or|combine|data-in*"},
    {"and", "0.5", "and|or|combine|data-in*", "name? min? wait?"},
    {"or", "0.5", "and|or|combine|data-in*", "name? min? wait?"},
    {"combine", "0.5", "data-in*", "name? min? wait?"},
    {"data-in", "0.5", "", "dataset name? min? wait?"},
    {"action", "0.1", "workflow #sla?"},
    {"workflow", "0.1", "app-path configuration?"},
});

constexpr auto in_bundle = std::to_array<ElementDeclaration>({
    {"bundle-app", "0.1", "controls? coordinator+", "name"},
    {"bundle-app", "0.2", "parameters? controls? coordinator+", "name"},
    {"controls", "0.1", "kick-off-time?"},
    {"coordinator", "0.1", "app-path configuration?", "name:name critical?"},
    {"coordinator", "0.2", "app-path configuration?", "name critical? enabled?"},
});

constexpr auto in_workflow = std::to_array<ElementDeclaration>({
    {"workflow-app", "0.1", "start decision|fork|join|kill|action* end", "name"},
    {"workflow-app", "0.2", "start decision|fork|join|kill|action* end #sla?", "name"},
    {"workflow-app", "0.2.5", "credentials? start decision|fork|join|kill|action* end #sla?",
     "name"},
    {"workflow-app", "0.4",
     "parameters? global? credentials? start decision|fork|join|kill|action* end #sla?", "name"},
    {"global", "0.4", "job-tracker? name-node? job-xml* configuration?"},
    {"global", "1.0", "job-tracker|resource-manager? name-node? launcher? job-xml* configuration?"},
    {"credentials", "0.2.5", "credential*"},
    {"credential", "0.2.5", "property*", "name type"},
    {"start", "0.1", "", "to:name"},
    {"end", "0.1", "", "name:name"},
    {"kill", "0.1", "message", "name:name"},
    {"decision", "0.1", "switch", "name:name"},
    {"switch", "0.1", "case+ default"},
    {"case", "0.1", "#text", "to:name"},
    {"default", "0.1", "", "to:name"},
    {"fork", "0.1", "path+", "name:name"},
    {"path", "0.1", "", "start:name"},
    {"join", "0.1", "", "name:name to:name"},
    {"action", "0.1", "map-reduce|pig|ssh|sub-workflow|fs|http|email|java|#extension ok error",
     "name:name"},
    {"action", "0.2", "map-reduce|pig|sub-workflow|fs|java|#extension ok error #sla?", "name:name"},
    {"action", "0.2.5", "map-reduce|pig|sub-workflow|fs|java|#extension ok error #sla?",
     "name:name cred?"},
    {"action", "0.3", "map-reduce|pig|sub-workflow|fs|java|#extension ok error #sla?",
     "name:name cred? retry-max? retry-interval?"},
    {"action", "0.5", "map-reduce|pig|sub-workflow|fs|java|#extension ok error #sla?",
     "name:name cred? retry-max? retry-interval? retry-policy?"},
    {"ok", "0.1", "", "to:name"},
    {"error", "0.1", "", "to:name"},
    {"map-reduce", "0.1",
     "job-tracker name-node prepare? streaming|pipes? job-xml? configuration? file* archive*"},
    {"map-reduce", "0.4",
     "job-tracker? name-node? prepare? streaming|pipes? job-xml* configuration? file* archive*"},
    {"map-reduce", "0.5",
     "job-tracker? name-node? prepare? streaming|pipes? job-xml* configuration? config-class? "
     "file* archive*"},
    {"map-reduce", "1.0",
     "job-tracker|resource-manager? name-node? prepare? streaming|pipes? launcher? job-xml* "
     "configuration? config-class? file* archive*"},
    {"streaming", "0.1", "mapper? reducer? record-reader? record-reader-mapping* env*"},
    {"pipes", "0.1", "map? reduce? inputformat? partitioner? writer? program?"},
    {"pig", "0.1",
     "job-tracker name-node prepare? job-xml? configuration? script param* file* archive*"},
    {"pig", "0.2",
     "job-tracker name-node prepare? job-xml? configuration? script param* argument* file* "
     "archive*"},
    {"pig", "0.4",
     "job-tracker? name-node? prepare? job-xml* configuration? script param* argument* file* "
     "archive*"},
    {"pig", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? script "
     "param* argument* file* archive*"},
    {"java", "0.1",
     "job-tracker name-node prepare? job-xml? configuration? main-class java-opts? arg* file* "
     "archive* capture-output?"},
    {"java", "0.4",
     "job-tracker? name-node? prepare? job-xml* configuration? main-class java-opts|java-opt* arg* "
     "file* archive* capture-output?"},
    {"java", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? "
     "main-class java-opts|java-opt* arg* file* archive* capture-output?"},
    {"sub-workflow", "0.1", "app-path propagate-configuration? configuration?"},
    {"propagate-configuration", "0.1", ""},
    {"ssh", "0.1", "host command args* capture-output?"},
    {"email", "0.1", "to subject message?"},
    {"http", "0.1", "http-url post? wait|continue capture-output"},
    {"post", "0.1", "#text", "content-type"},
    {"fs", "0.1", "delete|mkdir|move|chmod*"},
    {"fs", "0.4", "name-node? job-xml* configuration? delete|mkdir|move|chmod|touchz*"},
    {"fs", "0.4.5", "name-node? job-xml* configuration? delete|mkdir|move|chmod|touchz|chgrp*"},
    {"fs", "0.5",
     "name-node? job-xml* configuration? delete|mkdir|move|chmod|touchz|chgrp|setrep*"},
    {"fs", "1.0", "name-node? job-xml* configuration? delete|mkdir|move|chmod|touchz|chgrp*"},
    {"delete", "0.5", "", "path skip-trash:flag?"},
    {"delete", "1.0", "", "path"},
    {"move", "0.1", "", "source target"},
    {"chmod", "0.1", "", "path permissions dir-files?"},
    {"chmod", "0.4", "recursive?", "path permissions dir-files?"},
    {"touchz", "0.4", "", "path"},
    {"chgrp", "0.4.5", "recursive?", "path group dir-files?"},
    {"setrep", "0.5", "", "path replication-factor:number"},
    {"recursive", "0.4", ""},
});

constexpr auto in_sla = std::to_array<ElementDeclaration>({
    {"info", "0.1",
     "app-name nominal-time should-start should-end parent-client-id? parent-sla-id? "
     "notification-msg? alert-contact dev-contact qa-contact se-contact alert-frequency? "
     "alert-percentage? upstream-apps?"},
    {"info", "0.2",
     "nominal-time should-start? should-end max-duration? alert-events? alert-contact? "
     "notification-msg? upstream-apps?"},
});

constexpr auto in_distcp = std::to_array<ElementDeclaration>({
    {"distcp", "0.1", "job-tracker name-node prepare? configuration? java-opts? arg*"},
    {"distcp", "0.2", "job-tracker? name-node? prepare? configuration? java-opts? arg*"},
    {"distcp", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? configuration? java-opts? arg*"},
});

constexpr auto in_email = std::to_array<ElementDeclaration>({
    {"email", "0.1", "to cc? subject body"},
    {"email", "0.2", "to cc? bcc? subject body content_type? attachment?"},
});

constexpr auto in_git = std::to_array<ElementDeclaration>({
    {"git", "1.0",
     "resource-manager? name-node prepare? git-uri branch? key-path? destination-uri "
     "configuration?"},
});

constexpr auto in_hive = std::to_array<ElementDeclaration>({
    {"hive", "0.2",
     "job-tracker name-node prepare? job-xml? configuration? script param* file* archive*"},
    {"hive", "0.3",
     "job-tracker name-node prepare? job-xml* configuration? script param* file* archive*"},
    {"hive", "0.4",
     "job-tracker? name-node? prepare? job-xml* configuration? script param* file* archive*"},
    {"hive", "0.5",
     "job-tracker? name-node? prepare? job-xml* configuration? script param* argument* file* "
     "archive*"},
    {"hive", "0.6",
     "job-tracker? name-node? prepare? job-xml* configuration? script|query param* argument* file* "
     "archive*"},
    {"hive", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? "
     "script|query param* argument* file* archive*"},
});

constexpr auto in_hive2 = std::to_array<ElementDeclaration>({
    {"hive2", "0.1",
     "job-tracker? name-node? prepare? job-xml* configuration? jdbc-url password? script param* "
     "argument* file* archive*"},
    {"hive2", "0.2",
     "job-tracker? name-node? prepare? job-xml* configuration? jdbc-url password? script|query "
     "param* argument* file* archive*"},
    {"hive2", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? jdbc-url "
     "password? script|query param* argument* file* archive*"},
});

constexpr auto in_shell = std::to_array<ElementDeclaration>({
    {"shell", "0.1",
     "job-tracker name-node prepare? job-xml? configuration? exec argument* env-var* file* "
     "archive* capture-output?"},
    {"shell", "0.2",
     "job-tracker name-node prepare? job-xml* configuration? exec argument* env-var* file* "
     "archive* capture-output?"},
    {"shell", "0.3",
     "job-tracker? name-node? prepare? job-xml* configuration? exec argument* env-var* file* "
     "archive* capture-output?"},
    {"shell", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? exec "
     "argument* env-var* file* archive* capture-output?"},
});

constexpr auto in_spark = std::to_array<ElementDeclaration>({
    {"spark", "0.1",
     "job-tracker name-node prepare? job-xml* configuration? master mode? name class? jar "
     "spark-opts? arg*"},
    {"spark", "0.2",
     "job-tracker? name-node? prepare? job-xml* configuration? master mode? name class? jar "
     "spark-opts? arg* file* archive*"},
    {"spark", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? master "
     "mode? name class? jar spark-opts? arg* file* archive*"},
});

constexpr auto in_sqoop = std::to_array<ElementDeclaration>({
    {"sqoop", "0.2",
     "job-tracker name-node prepare? job-xml? configuration? command|arg+ file* archive*"},
    {"sqoop", "0.3",
     "job-tracker name-node prepare? job-xml* configuration? command|arg+ file* archive*"},
    {"sqoop", "0.4",
     "job-tracker? name-node? prepare? job-xml* configuration? command|arg+ file* archive*"},
    {"sqoop", "1.0",
     "job-tracker|resource-manager? name-node? prepare? launcher? job-xml* configuration? "
     "command|arg+ file* archive*"},
});

constexpr auto in_ssh = std::to_array<ElementDeclaration>({
    {"ssh", "0.1", "host command args* capture-output?"},
    {"ssh", "0.2", "host command args|arg* capture-output?"},
});

constexpr auto all_schemas = std::to_array<Schema>({
    {"coordinator", "coordinator-app", "0.1 0.2 0.3 0.4 0.5", in_coordinator},
    {"bundle", "bundle-app", "0.1 0.2", in_bundle},
    {"workflow", "workflow-app", "0.1 0.2 0.2.5 0.3 0.4 0.4.5 0.5 1.0", in_workflow},
    {"sla", "info", "0.1 0.2", in_sla},
    {"distcp-action", "distcp", "0.1 0.2 1.0", in_distcp},
    {"email-action", "email", "0.1 0.2", in_email},
    {"git-action", "git", "1.0", in_git},
    {"hive-action", "hive", "0.2 0.3 0.4 0.5 0.6 1.0", in_hive},
    {"hive2-action", "hive2", "0.1 0.2 1.0", in_hive2},
    {"shell-action", "shell", "0.1 0.2 0.3 1.0", in_shell},
    {"spark-action", "spark", "0.1 0.2 1.0", in_spark},
    {"sqoop-action", "sqoop", "0.2 0.3 0.4 1.0", in_sqoop},
    {"ssh-action", "ssh", "0.1 0.2", in_ssh},
});

}  // namespace

std::span<const Schema> schemas() {
  return all_schemas;
}

std::span<const ElementDeclaration> common_declarations() {
  return in_common;
}

}  // namespace pwc::frontend::oozie::xml
