CARS = LOAD ‘/usr/hadoop/cars.csv’ USING PigStorage(‘,’) AS ( Name:chararray, Miles_per_Gallon:float, Cylinders:int, Displacement:int, Horsepower:int, Weight_in_lbs:int, Acceleration:float, Year:chararray, Origin:chararray);
DESCRIBE CARS;
STORE CARS INTO ‘/usr/hadoop/CARS’ USING PigStorage(‘,’);
