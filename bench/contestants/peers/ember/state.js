import { tracked } from '@glimmer/tracking';

export class Cell {
  @tracked value;

  constructor(value) {
    this.value = value;
  }
}

export const bracket = (value) => `[${value}]`;
