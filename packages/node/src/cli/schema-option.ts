import { Option } from 'commander'

export function schemaOption(description: string): Option {
  return new Option('--schema <file>', description).env('SIFTCAST_SCHEMA')
}
