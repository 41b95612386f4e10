export enum Payment {
  Cash,
  Card,
}

export class Till {
  constructor(private readonly payment: Payment) {}

  charge(cents: number): string {
    if (cents === 0) throw new RangeError('Nothing to pay');
    return `${cents} by ${Payment[this.payment]}`;
  }
}
