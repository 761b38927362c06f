# Runs a query with Hive's client, and keeps it in PREFIX.hql and its result in PREFIX.tsv.

COMPRESSIONS = {
  nil => %w[cat .tsv],
  false => %w[cat .tsv],
  true => %w[gzip .tsv.gz],
  'gzip' => %w[gzip .tsv.gz],
  'bzip2' => %w[bzip2 .tsv.bz2],
}

# A pipeline has the status of its last command, so the client's comes out on descriptor 3.
SCRIPT = START + <<~'SH'
  mkdir -p "${prefix%/*}/"
  printf '%s' "$query" >"$prefix.hql"
  partial=$prefix$extension.$$
  trap 'rm -rf "$scratch" "$partial"' EXIT
  status=$({ { "$@" -f "$prefix.hql" 3>&- || echo $? >&3; } | "$compressor" >"$partial"; } 3>&1)
  [ -z "$status" ] || exit "$status"
  mv -f "$partial" "$prefix$extension"
SH

job_type :hive do
  attributes :hive_ql, :output_prefix, :compression, :exec_user, :props, :name_suffix

  id { ['hive', @name_suffix].compact.join('_') }

  commands do
    cannot_run :hive_ql, 'this `hive` job has no `hive_ql`' unless @hive_ql
    cannot_run :props, '`props` must be a hash' unless @props.nil? || @props.is_a?(Hash)

    if @exec_user && !@exec_user.to_s.match?(/\A[a-z_][a-z0-9_]{0,30}\z/)
      cannot_run :exec_user, '`exec_user` is not a user name', 'use a-z, 0-9 and `_`'
    end

    unless COMPRESSIONS.key?(@compression)
      ignore :compression, 'this `compression` is unknown, so the result is not compressed',
             "use 'gzip' or 'bzip2'"
    end
    compressor, extension = COMPRESSIONS.fetch(@compression, COMPRESSIONS[nil])

    settings = (@props || {}).map { |name, value| "set #{name}=#{value};" }

    # Only `param` can set `udf`.
    functions = [@udf].flatten.compact.map do |udf|
      created = [udf['functions']].flatten.compact.map do |function|
        "create temporary function #{function['name']} as \"#{function['class']}\";"
      end
      "add jar #{udf['jar']};#{created.join}"
    end

    prefix = @output_prefix || ['/tmp/hive', @name_suffix].compact.join('_')

    shell SCRIPT, (['sudo', '-n', '-u', @exec_user] if @exec_user), program('hive'),
          query: [settings, functions, @hive_ql].join,
          prefix: LOCAL_PATH[prefix], compressor: compressor, extension: extension
  end
end
