import { h } from "vue";

export default function Difference({ a, b }) {
  return <b>{a - b}</b>;
}
