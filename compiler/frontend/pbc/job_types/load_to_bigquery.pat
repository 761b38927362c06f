# Loads a local file or objects in Cloud Storage into a BigQuery table.

# By the name in `options`, or the file's extension.
FORMATS = {
  'csv' => 'CSV',
  'json' => 'NEWLINE_DELIMITED_JSON',
  'newline_delimited_json' => 'NEWLINE_DELIMITED_JSON',
  'avro' => 'AVRO',
  'orc' => 'ORC',
  'parquet' => 'PARQUET',
  'datastore' => 'DATASTORE_BACKUP',
  'datastore_backup' => 'DATASTORE_BACKUP',
  'backup' => 'DATASTORE_BACKUP',
  'backup_info' => 'DATASTORE_BACKUP',
}

FLAGS = {
  'quote' => '--quote',
  'skipLeadingRows' => '--skip_leading_rows',
  'fieldDelimiter' => '--field_delimiter',
  'nullMarker' => '--null_marker',
}

# `mk --force` leaves a table alone if it is there. A partition's `$...` is not part of its name.
SCRIPT = GOOGLE + <<~'SH'
  case $input in
    gs://*) ;;
    *)
      [ -f "$input" ] || fail "there is no file $input"
      [ -s "$input" ] || { printf 'nothing to load: %s is empty\n' "$input" >&2; exit 0; }
      ;;
  esac
  if [ -n "$fields" ]; then
    printf '%s' "$fields" >"$scratch/schema.json"
    bq --headless --project_id="$project" mk --force --table --time_partitioning_type=DAY \
      --schema="$scratch/schema.json" "${table%%\$*}"
  fi
  bq --headless --project_id="$project" load "$@" "$table" "$input"
SH

job_type :load_to_bigquery do
  required :inifile, :project_id, :dataset, :table
  attributes :schema, :options, :input_file, :name_suffix, :polling_interval

  id { "loadtobigquery_#{@project_id}_#{@dataset}_#{@table}_#{@name_suffix || _date_}" }

  commands do
    cannot_run :input_file, 'this `load_to_bigquery` job has no `input_file`' unless @input_file
    cannot_run :options, '`options` must be a hash' unless @options.nil? || @options.is_a?(Hash)
    cannot_run :dataset, 'a dataset cannot start with `-`' if @dataset.to_s.start_with?('-')

    if @polling_interval
      ignore :polling_interval, '`polling_interval` has no effect: `bq` waits until the load ends',
             'to stop a job that takes too long, use `[time_limits]` in pwc.toml'
    end

    fields = @schema['fields'] || @schema[:fields] if @schema.is_a?(Hash)
    if @schema && !(fields.is_a?(Array) && fields.all?(Hash))
      cannot_run :schema, 'this `schema` has no list of fields',
                 "write `schema 'fields' => [{'name' => 'at', 'type' => 'TIMESTAMP'}]`"
    end

    fields &&= fields.map do |field|
      field.to_h { |key, value| [key, %w[type mode].include?(key.to_s) ? value&.upcase : value] }
    end

    input = @input_file.to_s
    options = (@options || {}).transform_keys(&:to_s).compact

    format = options.delete('format')&.to_s&.downcase
    format ||= %w[csv json avro orc parquet backup_info].find { |name| input.end_with?(".#{name}") }
    if format && !FORMATS.key?(format)
      cannot_run :options, "BigQuery has no format `#{format}`",
                 "use 'csv', 'json', 'avro', 'orc', 'parquet' or 'datastore_backup'"
    end

    writing = options.delete('writeDisposition').to_s.downcase.sub(/\Awrite_?/, '')
    unless ['', 'append', 'truncate'].include?(writing)
      cannot_run :options, '`bq load` cannot do this `writeDisposition`',
                 "use 'WRITE_APPEND' or 'WRITE_TRUNCATE'"
    end

    unknown = options.keys - FLAGS.keys
    if unknown.any?
      ignore :options, NO_EFFECT[unknown],
             "the options are format, writeDisposition, #{FLAGS.keys.join(', ')}"
    end

    shell CALLING['gcloud', program('gcloud')] + CALLING['bq', program('bq')] + SCRIPT,
          ("--source_format=#{FORMATS[format]}" if format),
          ('--replace' if writing == 'truncate'),
          options.slice(*FLAGS.keys).map { |name, value| "#{FLAGS[name]}=#{value}" },
          inifile: @inifile, key_setting: 'bigquery_keyfile', project: @project_id,
          table: "#{@dataset}.#{@table}", fields: fields&.to_json,
          input: input.start_with?('gs://') ? input : LOCAL_PATH[input]
  end
end
