export const UNIT = "piece";

export function price(amount: number, isMember: boolean): number {
  if (
    amount >= 10 &&
    isMember
  ) {
    return amount * 2;
  }
  return amount * 3;
}

export function label(amount: number): string {
  return `${amount} ${process.env.CURRENCY}`;
}
