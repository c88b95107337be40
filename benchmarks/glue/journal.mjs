// A Stryker reporter that writes as it goes, so that a run that is stopped can still be compared.
import { appendFileSync } from 'node:fs';

const write = (value) => appendFileSync(process.env.JOURNAL, `${JSON.stringify(value)}\n`);
const brief = ({ mutant: { id, fileName, location, mutatorName, replacement } }) => ({
  id, fileName, location, mutatorName, replacement,
});

class Journal {
  onMutationTestingPlanReady({ mutantPlans }) {
    write(mutantPlans.map(brief));
  }

  onMutantTested({ id, status }) {
    write([id, status]);
  }
}

export const strykerPlugins = [{ kind: 'Reporter', name: 'journal', injectableClass: Journal }];
