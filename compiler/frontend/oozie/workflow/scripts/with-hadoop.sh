#!/bin/sh
# with-hadoop.sh HADOOP COMMAND...
# Starts the command with Hadoop's jars and configuration on its class path, as Oozie's launcher had
# them. HADOOP is the client as a shell would read it. A program may need neither.

if hadoop_path=$(eval "$1 classpath" 2>/dev/null) && [ -n "$hadoop_path" ]; then
  export CLASSPATH="${CLASSPATH:+${CLASSPATH%:}:}$hadoop_path"
fi

shift
exec "$@"
