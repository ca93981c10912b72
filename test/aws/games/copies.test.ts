import { expect, test } from 'vitest';
import { isNewerCopy, kindOfItem } from '../../../functions/store/backup.ts';
import { useApi } from '../../support/api.ts';

const api = useApi();

test('each write makes a newer copy of one item', async () => {
  const ada = api.visitor();
  const match = await ada.start();
  const { uid } = (await ada.post('/profiles', { name: 'Us', profile: 'A 0 0 0 0\nB 0 0 0 0' })).body;
  const writes = [
    ['match', () => ada.move(match, 5)],
    ['profile', () => ada.post(`/profiles/~${uid}/name`, { seat: 0, name: 'Ada' })],
  ];
  for (const [kind, write] of writes) {
    const copy = async () => (await api.items()).find((item) => kindOfItem(item) === kind);
    const before = await copy();
    await write();
    const after = await copy();
    expect([isNewerCopy(after, before), isNewerCopy(before, after), isNewerCopy(after, after)]).toEqual([
      true,
      false,
      false,
    ]);
  }
});
