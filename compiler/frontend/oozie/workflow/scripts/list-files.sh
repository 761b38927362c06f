#!/bin/sh
# list-files.sh LIST COMMAND...
# Lists the jars and other files of this folder for a job's tasks, and starts the command. LIST is a
# Hive script if its name ends in .hql, and otherwise a Hadoop configuration.

list=$1
shift

# The URI is also text of an XML file, and an item among commas.
uri_of() {
  printf 'file://%s\n' "$PWD/$1" |
    sed 's/%/%25/g; s/ /%20/g; s/#/%23/g; s/?/%3F/g; s/&/%26/g; s/</%3C/g; s/,/%2C/g'
}

property() {
  [ -z "$2" ] || printf '  <property><name>%s</name><value>%s</value></property>\n' "$1" "${2#,}"
}

list_for_hadoop() {
  jars=
  files=
  for name in *; do
    [ -f "$name" ] || continue
    case $name in
      pwc-*) ;;
      *.jar) jars="$jars,$(uri_of "$name")" ;;
      *) files="$files,$(uri_of "$name")" ;;
    esac
  done

  echo '<configuration>'
  property tmpjars "$jars"
  property tmpfiles "$files"
  echo '</configuration>'
}

# Hive has no way to quote a name.
list_for_hive() {
  for name in *; do
    [ -f "$name" ] || continue
    case $name in
      pwc-*) ;;
      *[[:space:]\;]*) echo "Hive cannot send \`$name\` to its tasks" >&2 ;;
      *.jar) printf 'ADD JAR %s;\n' "$name" ;;
      *) printf 'ADD FILE %s;\n' "$name" ;;
    esac
  done
}

case $list in
  *.hql) list_for_hive ;;
  *) list_for_hadoop ;;
esac > "$list" || exit

exec "$@"
