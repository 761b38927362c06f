-- The server fills these in.
INSERT OVERWRITE DIRECTORY '${folder}' USING text
SELECT "${word}";
