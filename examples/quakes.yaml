# A schema for earthquakes.csv: 1,707 earthquakes of one week in 2018.
# The data is from the U.S. Geological Survey (public domain), by way of the npm package vega-datasets.
name: quakes
attributes:
  id: { type: string, required: true }
  time: { type: timestamp }
  mag: { type: number, min: -2, max: 10, intervals: [1, 2, 3, 4.5] }
  magType: { type: string }
  place: { type: string }
  net: { type: string } # the seismic network that reported it
  type: { type: string }
  status: { type: string }
  tsunami: { type: integer }
  felt: { type: integer } # how many people said that they felt it
  alert: { type: string }
  lat: { type: number, min: -90, max: 90, intervals: [20, 34, 37, 45, 60] }
  lon: { type: number, min: -180, max: 180, intervals: [-150, -125, -118, -110, -60] }
  depth: { type: number } # kilometres
indices: [[net], [mag], [lat, lon]]
