input_data = LOAD ‘/hdpcd/input/post16/post16.csv’ USING PigStorage() AS (line:chararray);
filtered_data = FILTER input_data BY line IS NOT NULL;
STORE filtered_data INTO ‘/hdpcd/output/post16’;
