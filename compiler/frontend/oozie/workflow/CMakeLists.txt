pwc_library(pwc_oozie_workflow
  SOURCES
    action.cpp
    changed_path.cpp
    command.cpp
    file_actions.cpp
    fork_join.cpp
    functions.cpp
    git_action.cpp
    graph.cpp
    hadoop_actions.cpp
    launcher.cpp
    lower.cpp
    missing_script.cpp
    plain_actions.cpp
    project_files.cpp
    query_actions.cpp
    ssh_action.cpp
    step.cpp
    step_secrets.cpp
    sub_workflow.cpp
    unfilled_property.cpp
    unreachable_node.cpp
    words.cpp
    workflows.cpp
  USES pwc_oozie_submission)

pwc_embed(pwc_oozie_workflow await_job_script scripts/await-job.sh)
pwc_embed(pwc_oozie_workflow remote_command_script scripts/remote-command.sh)
pwc_embed(pwc_oozie_workflow submit_job_script scripts/submit-job.sh)
pwc_embed(pwc_oozie_workflow submit_workflow_script scripts/submit-workflow.sh)
