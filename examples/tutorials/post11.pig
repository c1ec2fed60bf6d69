–a comment, with the en dash that web pages print
data_with_schema = LOAD '/hdpcd/input/post11/input.csv' USING PigStorage(',') AS (station_name:chararray, year:int, month:int, dayofmonth:int, precipitation:int, maxtemp:int, mintemp:int);
DESCRIBE data_with_schema;
DUMP data_with_schema;
