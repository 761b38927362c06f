pwc_library(pwc_oozie_workflow
  SOURCES
    action.cpp
    action_checks.cpp
    action_configuration.cpp
    changed_path.cpp
    client_configuration.cpp
    command.cpp
    credentials.cpp
    empty_result.cpp
    file_actions.cpp
    fork_join.cpp
    functions.cpp
    git_action.cpp
    graph.cpp
    hadoop_actions.cpp
    hive_actions.cpp
    launcher.cpp
    launcher_settings.cpp
    lower.cpp
    missing_script.cpp
    needed_variables.cpp
    options.cpp
    plain_actions.cpp
    project_files.cpp
    property_files.cpp
    refused_action.cpp
    route.cpp
    script_variable.cpp
    scripts.cpp
    shell_syntax.cpp
    shell_traps.cpp
    spark_action.cpp
    ssh_action.cpp
    step.cpp
    step_secrets.cpp
    sub_workflow.cpp
    survey.cpp
    unfilled_property.cpp
    unreachable_node.cpp
    words.cpp
    workflows.cpp
    written_sla.cpp
    written_words.cpp
  USES pwc_oozie_submission)

pwc_embed(pwc_oozie_workflow await_job_script scripts/await-job.sh)
pwc_embed(pwc_oozie_workflow configure_client_script scripts/configure-client.sh)
pwc_embed(pwc_oozie_workflow list_files_script scripts/list-files.sh)
pwc_embed(pwc_oozie_workflow remote_command_script scripts/remote-command.sh)
pwc_embed(pwc_oozie_workflow submit_job_script scripts/submit-job.sh)
pwc_embed(pwc_oozie_workflow submit_workflow_script scripts/submit-workflow.sh)
pwc_embed(pwc_oozie_workflow hadoop_settings_script scripts/hadoop-settings.sh)
pwc_embed(pwc_oozie_workflow with_hadoop_script scripts/with-hadoop.sh)
